package io.podledger.aggregate.ledger;

import io.podledger.model.Stored;
import io.podledger.model.GroupKind;
import java.time.Instant;

/** A time in which changes to a kind were not seen as they happened. */
@Stored("kind from to")
public record BlindInterval(GroupKind kind, Instant from, Instant to) {}
