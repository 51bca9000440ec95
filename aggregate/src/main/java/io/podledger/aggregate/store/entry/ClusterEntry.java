package io.podledger.aggregate.store.entry;

import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.span.Watches;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Who publishes a cluster, and how far this partition can be trusted.
 *
 * @param announced how far the announcing has come, within its phase
 */
@Stored("epoch source phase announced watches clockSkewSeconds")
public record ClusterEntry(
        long epoch,
        Source source,
        Phase phase,
        @Nullable String announced,
        Map<GroupKind, Watch> watches,
        @Nullable Long clockSkewSeconds) {

    /** After the first sync, what it held back is published in this order. */
    public enum Phase {
        UNSYNCED,
        ANNOUNCING_APPLICATIONS,
        ANNOUNCING_NAMESPACES,

        OPEN
    }

    public Map<GroupKind, KindStatus> kinds() {
        var kinds = new TreeMap<GroupKind, KindStatus>();
        watches.forEach((kind, watch) -> kinds.put(kind, watch.status()));
        return kinds;
    }

    /** Its books have been closed: nothing of it is watched, and nothing more is expected. */
    public boolean isRetired() {
        return !watches.isEmpty()
                && watches.values().stream().allMatch(watch -> watch.status().equals(KindStatus.UNWATCHED));
    }

    /** Whether a kind's objects in a namespace are known, however lately. */
    public boolean follows(GroupKind kind, String namespace) {
        Watch watch = watches.get(kind);
        return watch != null && watch.follows(namespace);
    }

    public Watches watches(ClusterWarnings warnings) {
        var stale = new TreeMap<GroupKind, Watches.Stale>();
        watches.forEach((kind, watch) -> {
            KindStatus status = watch.status();
            if (status.isStale()) {
                stale.put(kind, new Watches.Stale(status, watch.listedIn(), watch.blindSince()));
            }
        });
        return new Watches(isRetired(), stale, warnings.unreadSince());
    }
}
