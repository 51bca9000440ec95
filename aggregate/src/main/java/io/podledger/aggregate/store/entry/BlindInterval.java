package io.podledger.aggregate.store.entry;

import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;

/** A time in which changes to a kind were not seen as they happened. */
@Stored("kind from to")
public record BlindInterval(GroupKind kind, Instant from, Instant to) {

    public ControlRecord.Blind toRecord(String cluster) {
        return new ControlRecord.Blind(cluster, kind, from, to);
    }
}
