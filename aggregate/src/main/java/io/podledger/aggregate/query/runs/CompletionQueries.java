package io.podledger.aggregate.query.runs;

import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs that have ended, the latest first. */
public final class CompletionQueries {
    /** Whatever is absent matches everything. */
    public record Filter(
            @Nullable String namespace,
            @Nullable String kind,
            @Nullable String name,
            Completion.@Nullable Outcome outcome,
            @Nullable Instant since,
            @Nullable Selection selection,
            @Nullable Instant until) {

        public boolean matches(Completion completion) {
            return (namespace == null || namespace.equals(completion.namespace()))
                    && (kind == null || completion.application().groupKind().answersTo(kind))
                    && (name == null || name.equals(completion.name()))
                    && (outcome == null || outcome == completion.outcome())
                    && (selection == null
                            || selection.matches(completion.namespace(), completion.team(), completion.labels()))
                    && (until == null || completion.finishedAt().isBefore(until))
                    && !isTooOld(completion);
        }

        private boolean isTooOld(Completion completion) {
            return since != null && completion.finishedAt().isBefore(since);
        }
    }

    public record Latest(String cluster, Filter filter, Paging paging) implements PartitionQuery<Rows<Completion>> {
        @Override
        public Rows<Completion> run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, filter.namespace).run(replica, viewer);
            List<String> only = filter.namespace == null
                    ? viewer.grant().onlyNamespaces(cluster).orElse(null)
                    : List.of(filter.namespace);
            return new Rows<>(
                    only == null
                            ? find(replica, null, viewer.grant())
                            : only.stream()
                                    .flatMap(namespace -> find(replica, namespace, viewer.grant()).stream())
                                    .toList(),
                    freshness);
        }

        private List<Row<Completion>> find(Replica store, @Nullable String namespace, Grant grant) {
            var found = new ArrayList<Row<Completion>>();
            try (Cursor<String> index = store.scan(
                    StoreKeys.completionIndex(cluster, namespace),
                    paging.after() != null || filter.until == null
                            ? paging.after()
                            : StoreKeys.latestFirst(filter.until))) {
                while (found.size() < paging.probe() && index.hasNext()) {
                    Row<String> row = index.next();
                    Completion completion =
                            store.get(StoreKeys.completions(cluster).key(row.value()));
                    if (completion != null && filter.isTooOld(completion)) {
                        break;
                    } else if (completion != null && filter.matches(completion) && grant.sees(completion)) {
                        found.add(new Row<>(row.name(), completion));
                    }
                }
            }
            return found;
        }
    }

    public record One(String cluster, String id) implements PartitionQuery<Rows<Completion>> {
        @Override
        public Rows<Completion> run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, null).run(replica, viewer);
            return new Rows<>(
                    Stream.ofNullable(replica.get(StoreKeys.completions(cluster).key(id)))
                            .filter(viewer.grant()::sees)
                            .map(run -> new Row<>(id, run))
                            .toList(),
                    freshness);
        }
    }

    private final QueryRouter router;

    public CompletionQueries(QueryRouter router) {
        this.router = router;
    }

    public Page<Completion> completions(String cluster, Filter filter, Paging paging) {
        return Page.merge(router.ask(cluster, filter.namespace, new Latest(cluster, filter, paging)), paging);
    }

    public Found<Completion> completion(String cluster, String id) {
        Page<Completion> found = Page.merge(router.ask(cluster, null, new One(cluster, id)), Paging.ALL);
        return new Found<>(
                found.items().stream()
                        .findFirst()
                        .orElseThrow(() -> QueryRouter.missing(
                                "run with that id in the history of cluster " + cluster, found.freshness())),
                found.freshness());
    }
}
