package io.podledger.aggregate.store;

import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Correction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the ledger's records. They all belong on the ledger's own partition. */
@FunctionalInterface
public interface Outputs {
    /** It does not even make the records that it can do without. */
    Outputs NOWHERE = new Outputs() {
        @Override
        public void publish(Topic topic, String key, @Nullable Versioned value) {}

        @Override
        public void update(Topic topic, String key, Supplier<? extends Versioned> value) {}
    };

    /** A null value is a tombstone. */
    void publish(Topic topic, String key, @Nullable Versioned value);

    /** For a table's record that may be left out if a later one of its key follows at once. */
    default void update(Topic topic, String key, Supplier<? extends Versioned> value) {
        publish(topic, key, value.get());
    }

    /** What is said of a past time has changed. The next heartbeat tells consumers; this is for the log and the metrics. */
    default void corrected(String cluster, Correction correction) {}
}
