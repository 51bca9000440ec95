package io.podledger.migration.schema1;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.codec.Encoded;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.aggregate.streams.StoreUpgrade;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.model.Names;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Upgrades one partition's store. The accounts become spans, the completions move to the topic, and each namespace is counted again
 * under today's rules, which opens its spans. Nothing old is deleted until all that is done.
 */
public final class Schema1Upgrade implements StoreUpgrade {

    private static final int DELETED_AT_ONCE = 2000;
    private static final int NAMESPACES_AT_ONCE = 32;

    private final Store store;
    private final Shard shard;
    private final LedgerConfig config;
    private final Outputs outputs;

    private Schema1Upgrade(Store store, Shard shard, LedgerConfig config, Outputs outputs) {
        this.store = store;
        this.shard = shard;
        this.config = config;
        this.outputs = outputs;
    }

    public static Optional<StoreUpgrade> find(Store store, Shard shard, LedgerConfig config, Outputs outputs) {
        StoreHeader header = store.get(StoreKeys.header());
        boolean due = header == null
                ? !store.rows(StoreKeys.clusters(), null, 1).isEmpty()
                : header.schema() == 1 || store.get(OldKeys.state()) != null;
        return due ? Optional.of(new Schema1Upgrade(store, shard, config, outputs)) : Optional.empty();
    }

    @Override
    public boolean step() {
        var commit = new Commit(store, outputs);
        UpgradeState state = store.get(OldKeys.state());
        UpgradeState next;
        if (state == null) {
            commit.put(StoreKeys.header(), header());
            next = begin(commit, null, 0);
        } else if (state.phase() == UpgradeState.Phase.CLEARING) {
            next = clear(commit, state);
        } else if (state.phase() == UpgradeState.Phase.NAMESPACES) {
            next = recount(commit, state);
        } else {
            next = new ClusterUpgrade(commit, shard.partition(), state).step();
        }
        commit.write();
        store.put(OldKeys.state(), next);
        return next != null;
    }

    @Override
    public String progress() {
        UpgradeState state = store.get(OldKeys.state());
        return state == null
                ? "it is beginning"
                : "step " + state.phase().number() + " of " + UpgradeState.Phase.values().length
                        + (state.phase() == UpgradeState.Phase.CLEARING ? "" : " for cluster " + state.cluster())
                        + ", with " + state.rows() + " rows done";
    }

    /** 0.1.0 wrote none. */
    private StoreHeader header() {
        StoreHeader old = store.get(StoreKeys.header());
        if (old != null) {
            return new StoreHeader(StoreHeader.SCHEMA, old.rules(), old.applied(), old.shift(), old.latest());
        }
        var latest = new TreeMap<String, Instant>();
        long applied = -1;
        for (Row<ClusterEntry> cluster : store.rows(StoreKeys.clusters())) {
            ProgressEntry progress = requireNonNull(store.get(StoreKeys.progress(cluster.name())));
            latest.put(cluster.name(), progress.clock());
            applied = Math.max(applied, progress.offset());
        }
        return new StoreHeader(StoreHeader.SCHEMA, List.of(1), applied, 0, latest);
    }

    /** With the cluster after that one, or else with the clearing. */
    private UpgradeState begin(Commit commit, @Nullable String after, long rows) {
        List<Row<ClusterEntry>> next = store.rows(StoreKeys.clusters(), after, 1);
        if (next.isEmpty()) {
            return new UpgradeState(OldKeys.DROPPED, UpgradeState.Phase.CLEARING, null, null, rows);
        }
        var state = new UpgradeState(next.get(0).name(), UpgradeState.Phase.CORRECTIONS, null, null, rows);
        new ClusterUpgrade(commit, shard.partition(), state).begin();
        return state;
    }

    private UpgradeState recount(Commit commit, UpgradeState state) {
        var engine = new Engine(store, shard, config, outputs);
        List<Row<NamespaceEntry>> rows =
                store.rows(StoreKeys.namespaces(state.cluster()), state.row(), NAMESPACES_AT_ONCE);
        String last = null;
        int objects = 0;
        for (int i = 0; i < rows.size() && objects < Event.SWEEP_STEP; i++) {
            last = rows.get(i).name();
            objects += engine.recount(state.cluster(), last);
        }
        if (last == null) {
            engine.recount(state.cluster(), Names.CLUSTER_SCOPE);
        }
        engine.commit();
        return last == null
                ? begin(commit, state.cluster(), state.rows())
                : new UpgradeState(state.cluster(), state.phase(), last, null, state.rows() + objects);
    }

    /**  Null when it is done. */
    private static @Nullable UpgradeState clear(Commit commit, UpgradeState state) {
        if (state.cluster().isEmpty()) {
            return null;
        }
        Range<Encoded> family = OldKeys.family(state.cluster().charAt(0));
        List<Row<Encoded>> rows = commit.rows(family, state.row(), DELETED_AT_ONCE);
        rows.forEach(row -> commit.delete(family.key(row.name())));
        return rows.size() < DELETED_AT_ONCE
                ? new UpgradeState(state.cluster().substring(1), state.phase(), null, null, state.rows() + rows.size())
                : new UpgradeState(
                        state.cluster(),
                        state.phase(),
                        rows.get(rows.size() - 1).name(),
                        null,
                        state.rows() + rows.size());
    }
}
