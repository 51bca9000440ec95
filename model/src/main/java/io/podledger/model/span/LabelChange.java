package io.podledger.model.span;

import io.podledger.model.Stored;
import java.time.Instant;

/** Ingest was restarted with other labels to name teams by. */
@Stored("at from to")
public record LabelChange(Instant at, String from, String to) {}
