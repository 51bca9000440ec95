package io.podledger.aggregate.ledger;

import io.podledger.aggregate.internal.Engine;
import io.podledger.aggregate.internal.commit.StoreHeader;
import io.podledger.aggregate.store.Store;
import io.podledger.model.event.Event;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The books of one partition, with all their state in the store and each event's records published as it is applied.
 *
 * @deprecated a front for the engine, which it makes anew for each event
 */
@Deprecated
public final class Ledger {
    /** The version of the rules. */
    public static final int RULES = StoreHeader.RULES;

    private final Supplier<Engine> engines;

    public Ledger(Store store, Shard shard, Keeping keeping, Outputs outputs) {
        engines = () -> new Engine(store, shard, keeping, outputs);
    }

    /** Applies a record of the {@code events} topic, or rejects it. Returns the event if it counted. */
    public Optional<Event> apply(byte @Nullable [] key, byte @Nullable [] value, long offset) {
        return committed(engine -> engine.apply(key, value, offset));
    }

    public boolean apply(Event event, long offset) {
        return committed(engine -> engine.apply(event, offset));
    }

    private <T> T committed(Function<Engine, T> work) {
        Engine engine = engines.get();
        T result = work.apply(engine);
        engine.commit();
        return result;
    }
}
