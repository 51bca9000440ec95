package io.podledger.aggregate.ledger;

import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import org.jspecify.annotations.Nullable;

/** Takes the ledger's records. They all belong on the ledger's own partition. */
@FunctionalInterface
public interface Outputs {
    /** A null value is a tombstone. */
    void publish(Topic topic, String key, @Nullable Versioned value);
}
