package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import java.time.Instant;

/** An application whose spans have changed from that time on, so that what it had yet to create must be worked out again. */
@Stored("namespace application since")
public record Unsettled(String namespace, AppRef application, Instant since) {}
