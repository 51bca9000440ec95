package io.podledger.aggregate.query.usage;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.advice.Use;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.SyncStatus;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.model.NamespaceKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The applications of a team, or with some labels, in one namespace or in all that may be seen. */
public record SelectedApplications(String cluster, @Nullable String namespace, Selection selection, Paging paging)
        implements PartitionQuery<Rows<SelectedApplications.Stored>> {

    record Stored(
            String namespace,
            ApplicationEntry entry,
            @Nullable Use use) {}

    @Override
    public Rows<Stored> run(Replica replica, Viewer viewer) {
        Freshness freshness = new QueryRouter.FreshnessOf(cluster, namespace).run(replica, viewer);
        selection.requireKept(
                SyncStatus.requireSynced(replica, cluster).entry().source().keptLabels());
        var measures = new Measures(replica, cluster, viewer.now());
        return new Rows<>(
                paging.pick(rows(replica, viewer)).stream()
                        .map(row -> {
                            String home = row.name().substring(0, row.name().indexOf('/'));
                            return new Row<>(
                                    row.name(),
                                    new Stored(
                                            home,
                                            row.value(),
                                            measures.useOf(row.value().toRecord(new NamespaceKey(cluster, home)))
                                                    .orElse(null)));
                        })
                        .toList(),
                freshness);
    }

    private Stream<Row<ApplicationEntry>> rows(Replica replica, Viewer viewer) {
        Range<ApplicationEntry> all = StoreKeys.applications(cluster);
        List<String> only =
                namespace == null ? viewer.grant().onlyNamespaces(cluster).orElse(null) : List.of(namespace);
        return only == null
                ? wanted(replica, viewer, all, "", paging.after(), paging.probe())
                : only.stream()
                        .flatMap(one -> wanted(replica, viewer, all.under(one), one + "/", null, Integer.MAX_VALUE));
    }

    private Stream<Row<ApplicationEntry>> wanted(
            Replica replica,
            Viewer viewer,
            Range<ApplicationEntry> range,
            String prefix,
            @Nullable String after,
            int most) {
        var found = new ArrayList<Row<ApplicationEntry>>();
        try (Cursor<ApplicationEntry> rows = replica.scan(range, after)) {
            while (found.size() < most && rows.hasNext()) {
                Row<ApplicationEntry> row = rows.next();
                String name = prefix + row.name();
                if (isWanted(name.substring(0, name.indexOf('/')), row.value(), viewer.now())) {
                    found.add(new Row<>(name, row.value()));
                }
            }
        }
        return found.stream();
    }

    private boolean isWanted(String home, ApplicationEntry application, Instant now) {
        Tags tags = requireNonNullElse(application.profile(), Profile.NEW).tags();
        return selection.matches(home, tags.team(), tags.labels(), now);
    }

    @Override
    public boolean isSlow() {
        return true;
    }
}
