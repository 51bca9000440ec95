package io.podledger.aggregate.totals;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.event.Event;
import java.util.List;
import java.util.function.Consumer;

/** Publishes the records that a partition's first sync held back, a few for each event. */
final class FirstRecords {
    private final Namespaces namespaces;
    private final ClusterState cluster;

    FirstRecords(Namespaces namespaces) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
    }

    void advance() {
        int budget = Event.SWEEP_STEP;
        if (cluster.entry().phase() == ClusterEntry.Phase.ANNOUNCING_APPLICATIONS) {
            budget = walk(
                    StoreKeys.applications(cluster.name),
                    budget,
                    this::publishApplication,
                    ClusterEntry.Phase.ANNOUNCING_NAMESPACES);
        }
        if (cluster.entry().phase() == ClusterEntry.Phase.ANNOUNCING_NAMESPACES) {
            walk(StoreKeys.namespaces(cluster.name), budget, this::publishNamespace, ClusterEntry.Phase.OPEN);
        }
    }

    /** Returns what is left of the budget. */
    private <T> int walk(Range<T> range, int budget, Consumer<Row<T>> publish, ClusterEntry.Phase next) {
        List<Row<T>> rows = cluster.commit.rows(range, cluster.entry().announced(), budget);
        rows.forEach(publish);
        if (rows.size() < budget) {
            cluster.enter(next, null);
        } else {
            cluster.enter(cluster.entry().phase(), rows.get(budget - 1).name());
        }
        return budget - rows.size();
    }

    private void publishApplication(Row<ApplicationEntry> row) {
        if (!row.value().stamp().published()) {
            ApplicationState application = namespaces
                    .namespace(row.name().substring(0, row.name().indexOf('/')))
                    .application(row.value().application());
            application.restamp();
            application.publishNow();
        }
    }

    private void publishNamespace(Row<NamespaceEntry> row) {
        if (!row.value().stamp().published()) {
            namespaces.namespace(row.name()).restamp();
        }
    }
}
