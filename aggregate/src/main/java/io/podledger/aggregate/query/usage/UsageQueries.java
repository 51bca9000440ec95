package io.podledger.aggregate.query.usage;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.advice.Use;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Figures;
import io.podledger.model.output.ApplicationRecord;
import io.podledger.model.output.NamespaceRecord;
import io.podledger.model.output.QuotaRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What namespaces and their applications hold now, and what they use. */
public final class UsageQueries {
    /** A namespace, with all its applications if they were asked for. */
    public record NamespaceView(
            @JsonUnwrapped Measured<NamespaceRecord> namespace,
            @Nullable List<Measured<ApplicationRecord>> applications) {}

    public record ApplicationView(
            @JsonUnwrapped Measured<ApplicationRecord> application, Figures.Capped restOfNamespace) {}

    /** The items and the rest add up to the total, on every page. */
    public record ApplicationPage(
            @JsonUnwrapped Page<Measured<ApplicationRecord>> page,
            Figures.Capped restOfNamespace,
            Figures.Capped total) {}

    record Stored(
            String namespace,
            NamespaceEntry entry,
            @Nullable Use use) {
        Measured<NamespaceRecord> shown(String cluster, Instant now) {
            return new Measured<>(
                    entry.toRecord(new NamespaceKey(cluster, namespace)), use == null ? null : use.shownAt(now));
        }
    }

    public record Namespaces(String cluster, Listing listing) implements PartitionQuery<Rows<Stored>> {
        @Override
        public Rows<Stored> run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, null).run(replica, viewer);
            var measures = new Measures(replica, cluster, viewer.now());
            List<Row<NamespaceEntry>> candidates = candidates(replica, viewer);
            return new Rows<>(
                    listing
                            .pick(
                                    candidates.stream().map(row -> new Row<>(row.name(), row)),
                                    row -> row.value().figures(),
                                    row -> QuotaRecord.pressure(
                                                    row.value().quotas(),
                                                    row.value().wholeUse())
                                            .orElse(-1))
                            .stream()
                            .map(row -> new Row<>(
                                    row.name(),
                                    measures.namespace(
                                            row.value().name(), row.value().value())))
                            .toList(),
                    candidates.stream().anyMatch(row -> row.value().figures().hasNegative())
                            ? freshness.doubted()
                            : freshness,
                    listing.isPlain()
                            ? null
                            : Long.valueOf(candidates.stream()
                                    .map(Row::name)
                                    .filter(listing::finds)
                                    .count()));
        }

        private List<Row<NamespaceEntry>> candidates(Replica replica, Viewer viewer) {
            Range<NamespaceEntry> all = StoreKeys.namespaces(cluster);
            return viewer.grant()
                    .onlyNamespaces(cluster)
                    .map(names -> names.stream()
                            .flatMap(name -> Stream.ofNullable(replica.get(all.key(name)))
                                    .map(entry -> new Row<>(name, entry)))
                            .toList())
                    .orElseGet(() -> listing.isPlain()
                            ? replica.rows(
                                    all,
                                    listing.paging().after(),
                                    listing.paging().probe())
                            : replica.rows(all));
        }
    }

    private final QueryRouter router;

    public UsageQueries(QueryRouter router) {
        this.router = router;
    }

    public Page<Measured<NamespaceRecord>> namespaces(String cluster, Listing listing) {
        Instant now = router.now();
        return Page.merge(router.ask(cluster, null, new Namespaces(cluster, listing)), listing.paging())
                .map(stored -> stored.shown(cluster, now));
    }

    public Found<Measured<NamespaceRecord>> namespace(NamespaceKey key) {
        return router.inNamespace(key, this::measured);
    }

    /** A list of one namespace, with all its applications. */
    public Page<NamespaceView> breakdown(NamespaceKey key) {
        Found<NamespaceView> found = router.inNamespace(
                key,
                first -> QueryRouter.withApplications(first, first.applications(), null, (scope, cursor) -> {
                    Measures measures = measures(scope);
                    return new NamespaceView(
                            measures.addedUp(key.namespace(), scope.entry()).shown(key.cluster(), router.now()),
                            cursor.take(Integer.MAX_VALUE).stream()
                                    .map(row -> measures.application(row.value().toRecord(key)))
                                    .toList());
                }));
        return new Page<>(List.of(found.value()), null, found.freshness());
    }

    public ApplicationPage applications(NamespaceKey key, Paging paging) {
        return router.inNamespace(
                        key,
                        first -> QueryRouter.withApplications(
                                first, first.applications(), paging.after(), (scope, cursor) -> {
                                    Page<ApplicationEntry> page = Page.merge(
                                            List.of(new Rows<>(cursor.take(paging.probe()), scope.freshness())),
                                            paging);
                                    Figures total = scope.entry().figures();
                                    Figures rest = page.items().stream()
                                            .map(ApplicationEntry::figures)
                                            .reduce(total, Figures::minus);
                                    Measures measures = measures(scope);
                                    return new ApplicationPage(
                                            page.map(entry -> measures.application(entry.toRecord(key))),
                                            rest.capped(),
                                            total.capped());
                                }))
                .value();
    }

    /** In one namespace, or in all. */
    public Page<Measured<ApplicationRecord>> selected(
            String cluster, @Nullable String namespace, Selection selection, Paging paging) {
        Instant now = router.now();
        return Page.merge(
                        router.ask(cluster, namespace, new SelectedApplications(cluster, namespace, selection, paging)),
                        paging)
                .map(stored -> new Measured<>(
                        stored.entry().toRecord(new NamespaceKey(cluster, stored.namespace())),
                        stored.use() == null ? null : stored.use().shownAt(now)));
    }

    /** The kind is {@code Kind} or {@code Kind.group}. */
    public Found<ApplicationView> application(NamespaceKey key, String kind, String name) {
        return router.inNamespace(
                key,
                first ->
                        QueryRouter.withApplications(first, first.applications().under(name), null, (scope, cursor) -> {
                            List<ApplicationEntry> named = cursor.take(Integer.MAX_VALUE).stream()
                                    .map(Row::value)
                                    .toList();
                            ApplicationEntry entry = only(named, ApplicationEntry::application, kind)
                                    .orElseThrow(() -> scope.missing("application " + kind + "/" + name));
                            return new ApplicationView(
                                    measures(scope).application(entry.toRecord(key)),
                                    scope.entry()
                                            .figures()
                                            .minus(entry.figures())
                                            .capped());
                        }));
    }

    private Measured<NamespaceRecord> measured(QueryRouter.Scope scope) {
        return measures(scope)
                .namespace(scope.key().namespace(), scope.entry())
                .shown(scope.key().cluster(), router.now());
    }

    private Measures measures(QueryRouter.Scope scope) {
        return new Measures(scope.store(), scope.key().cluster(), router.now());
    }

    /** Among applications of one name, the one of the kind that was typed. */
    public static <T> Optional<T> only(List<T> named, Function<T, AppRef> name, String kind) {
        List<T> matches = named.stream()
                .filter(one -> name.apply(one).groupKind().answersTo(kind))
                .toList();
        if (matches.size() > 1) {
            throw Failure.badInput("add the group to the kind: there are "
                    + matches.stream().map(name).map(AppRef::toString).collect(Collectors.joining(" and ")));
        }
        return matches.stream().findFirst();
    }
}
