package io.podledger.aggregate.spans;

import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.Unsettled;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.event.Event;
import io.podledger.model.output.Correction;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Remembers what late news has changed, until that has been followed up and announced. */
final class Revisions {

    private final ClusterState cluster;
    private @Nullable Correction unannounced;

    /** False only spares a look at the store. */
    private boolean mayBeUnsettled = true;

    Revisions(ClusterState cluster) {
        this.cluster = cluster;
        this.unannounced = cluster.commit.get(StoreKeys.unannounced(cluster.name));
    }

    /** What a watch that only lags brings is too common, and too recent, to be announced. */
    void changed(Instant since, Instant until) {
        if (since.isBefore(until) && cluster.gaps.earliest().isPresent()) {
            unannounced = new Correction(
                    Correction.Cause.GAP,
                    unannounced == null ? since : Instants.earlier(since, unannounced.since()),
                    unannounced == null ? until : Instants.later(until, unannounced.until()),
                    cluster.now(),
                    null,
                    null);
            cluster.commit.put(StoreKeys.unannounced(cluster.name), unannounced);
        }
    }

    /** What an application held or declared then. */
    void changed(NamespaceState namespace, AppRef application, Instant since, Instant until) {
        changed(since, until);
        if (since.isBefore(until) && Kinds.mayHave(application.groupKind(), Trait.DECLARES)) {
            Key<Unsettled> key = StoreKeys.unsettled(cluster.name)
                    .key(namespace.name.namespace() + "/" + StoreKeys.nameOf(application));
            Unsettled earlier = cluster.commit.get(key);
            if (earlier == null || since.isBefore(earlier.since())) {
                cluster.commit.put(key, new Unsettled(namespace.name.namespace(), application, since));
            }
            mayBeUnsettled = true;
        }
    }

    /** Passes on a few of those applications. Once there are no more, it announces the correction and returns true. */
    boolean settle(Consumer<Unsettled> each) {
        if (mayBeUnsettled) {
            Range<Unsettled> all = StoreKeys.unsettled(cluster.name);
            List<Row<Unsettled>> rows = cluster.commit.rows(all, null, Event.SWEEP_STEP);
            for (Row<Unsettled> row : rows) {
                each.accept(row.value());
                cluster.commit.delete(all.key(row.name()));
            }
            mayBeUnsettled = rows.size() == Event.SWEEP_STEP;
        }
        if (!mayBeUnsettled && unannounced != null) {
            cluster.announce(new Correction(
                    Correction.Cause.GAP, unannounced.since(), unannounced.until(), cluster.now(), null, null));
            cluster.commit.delete(StoreKeys.unannounced(cluster.name));
            unannounced = null;
        }
        return !mayBeUnsettled;
    }
}
