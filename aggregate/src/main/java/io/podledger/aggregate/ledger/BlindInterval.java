package io.podledger.aggregate.ledger;

import io.podledger.model.GroupKind;
import java.time.Instant;

/** A time in which changes to a kind were not seen as they happened. */
public record BlindInterval(GroupKind kind, Instant from, Instant to) {}
