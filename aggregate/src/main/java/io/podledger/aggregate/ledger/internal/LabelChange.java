package io.podledger.aggregate.ledger.internal;

import io.podledger.aggregate.store.Range;
import java.time.Instant;

/** Ingest was restarted with other labels to name teams by. */
public record LabelChange(Instant at, String from, String to) {
    /** The earliest first. */
    public static Range<LabelChange> of(String cluster) {
        return new Range<>("T/" + cluster + "/", LabelChange.class);
    }
}
