package io.podledger.aggregate.query.usage;

import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the run of the object with a name stands in the present. The kind is {@code Kind} or {@code Kind.group}. */
public record CurrentRun(String cluster, String namespace, String kind, String name)
        implements PartitionQuery<CurrentRun.Standing> {

    /**
     * What the present says.
     *
     * @param uid absent if there is no such object
     * @param endedAt absent while it runs, and also long after its end
     * @param mayRunAgain an edit of the object begins another run
     */
    public record Standing(
            @Nullable String uid,
            boolean underWay,
            @Nullable Instant endedAt,
            boolean mayRunAgain,
            Freshness freshness) {}

    @Override
    public Standing run(Replica replica, Viewer viewer) {
        Freshness freshness = new QueryRouter.FreshnessOf(cluster, namespace).run(replica, viewer);
        var key = new NamespaceKey(cluster, namespace);
        List<ApplicationEntry> named =
                replica.rows(StoreKeys.applications(cluster).under(namespace).under(name)).stream()
                        .map(Row::value)
                        .toList();
        ApplicationEntry entry =
                UsageQueries.only(named, ApplicationEntry::application, kind).orElse(null);
        ApplicationEntry.Defined defined = entry == null ? null : entry.defined();
        if (entry == null || defined == null) {
            return new Standing(null, false, null, false, freshness);
        } else if (!Kinds.hasRuns(entry.application().groupKind(), any -> true)) {
            throw Failure.badInput(entry.application() + " has no run that ends");
        }
        RunEntry run = replica.get(StoreKeys.run(key, defined.uid()));
        ObjectEntry object =
                replica.get(StoreKeys.object(key, entry.application().groupKind(), name));
        RunStatus.Rerun rerun = object == null || object.run() == null
                ? null
                : object.run().last().rerun();
        // An edit first shows as a new generation with the old final state.
        boolean edited = object != null
                && rerun != null
                && rerun.revision().matches("g\\d+")
                && !rerun.revision()
                        .equals(RunStatus.Rerun.revisionOf(object.object().meta()));
        return new Standing(
                defined.uid(),
                edited || (run != null && run.endedAt() == null),
                run == null ? null : run.endedAt(),
                rerun != null,
                freshness);
    }
}
