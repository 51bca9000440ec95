package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.sync.LedgerConfig;
import java.util.Optional;

/** Brings one partition's store from an earlier release's layout to today's. Each step leaves it fit to be taken up after a crash. */
public interface StoreUpgrade {

    /** A short one. Returns whether there is more to do. */
    boolean step();

    /** How far it has come, for people. */
    String progress();

    interface Finder {

        /** Empty if the store needs none. */
        Optional<StoreUpgrade> find(Store store, Shard shard, LedgerConfig config, Outputs outputs);
    }
}
