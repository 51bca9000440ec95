package io.podledger.audit.replay;

import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Finds the clusters of which a log has events, and no snapshot that a replay could begin with. */
public final class SnapshotCheck {
    private SnapshotCheck() {}

    /** It reads only until each cluster that it has met has one. */
    public static List<String> clustersWithout(EventLog log) {
        var trial = new Replay(log.partitions(), LedgerConfig.REPLAY, partition -> Outputs.NOWHERE);
        var opened = new HashMap<String, Boolean>();
        var done = new AtomicBoolean();
        // Every partition has the same markers, and only they decide.
        new Extract(log, null, List.of(), entry -> false)
                .read(
                        entry -> {
                            if (entry.partition() == 0 && !done.get()) {
                                trial.apply(entry)
                                        .ifPresent(event -> opened.merge(
                                                event.cluster(),
                                                Optional.ofNullable(
                                                                trial.store(0).get(StoreKeys.progress(event.cluster())))
                                                        .map(ProgressEntry::opened)
                                                        .isPresent(),
                                                Boolean::logicalOr));
                                done.set(!opened.isEmpty() && !opened.containsValue(false));
                            }
                        },
                        partition -> partition == 0 && !done.get());
        return opened.entrySet().stream()
                .filter(cluster -> !cluster.getValue())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }
}
