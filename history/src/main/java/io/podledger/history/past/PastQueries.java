package io.podledger.history.past;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.table.Columns;
import io.podledger.history.table.SpanTable;
import io.podledger.history.table.Sql;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.QuotaRecord;
import io.podledger.model.span.QuotaState;
import io.podledger.model.span.Span;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What was held at a past instant. Only what held or declared something then is listed. */
public final class PastQueries {
    /**
     * A namespace as it was.
     *
     * @param blind the instant is in a blind interval, so these have only the changes that Kubernetes dates
     */
    public record PastNamespace(
            String cluster,
            String namespace,
            Instant at,
            boolean blind,
            @JsonUnwrapped Figures.Capped figures,
            @Nullable List<PastApplication> applications,
            @Nullable List<PastPod> pods,
            @Nullable List<QuotaRecord> quotas) {}

    /**
     * An application as it was.
     *
     * @param topLevel absent if that is this application
     * @param tree for a parent: its own figures and those of all its descendants
     */
    public record PastApplication(
            String cluster,
            String namespace,
            @JsonUnwrapped AppRef application,
            Instant at,
            @JsonUnwrapped Figures.Capped figures,
            @Nullable AppRef parent,
            @Nullable AppRef topLevel,
            Figures.@Nullable Capped tree) {}

    public record PastPod(String name, String uid, AppRef application, Amount held, Amount placed) {}

    public record PastApplicationView(
            @JsonUnwrapped PastApplication application, boolean blind, Figures.Capped restOfNamespace) {}

    public record PastApplicationPage(
            @JsonUnwrapped Page<PastApplication> page,
            boolean blind,
            Figures.Capped restOfNamespace,
            Figures.Capped total) {}

    public record PastNamespacePage(@JsonUnwrapped Page<PastNamespace> page, boolean blind) {}

    private record Total(
            String namespace, Figures figures, @Nullable List<QuotaRecord> quotas) {
        /** Negative where there is no quota. */
        double pressure() {
            QuotaRecord tightest = quotas == null
                            || quotas.isEmpty()
                            || quotas.get(0).tightest().isEmpty()
                    ? null
                    : quotas.get(0);
            if (tightest == null) {
                return -1;
            }
            double hard = tightest.hard()
                    .getOrDefault(tightest.tightest().get(0), BigInteger.ZERO)
                    .doubleValue();
            double taken = hard
                    - tightest.free()
                            .getOrDefault(tightest.tightest().get(0), BigInteger.ZERO)
                            .doubleValue();
            return hard == 0 ? Math.signum(taken) : taken / hard;
        }
    }

    private final Past past;
    private final Instant at;

    public PastQueries(Past past, Instant at) {
        this.past = past;
        this.at = at;
    }

    public PastNamespacePage namespaces(String name, Listing listing) {
        ClusterPast cluster = past.of(name, null);
        cluster.requireKnown(at);
        if (listing.order() == Listing.Order.PRESSURE
                && at.isBefore(cluster.upgraded().teamsSince())) {
            throw Failure.badInput("quotas were not kept at that time: sort by name, cpu or memory");
        }
        Map<String, Total> totals = totals(cluster, null);
        totals.values().removeIf(total -> total.figures.equals(Figures.NONE));
        boolean blind = isBlind(cluster);
        var rows = new Rows<>(
                listing.pick(
                        totals.values().stream().map(total -> new Row<>(total.namespace, total)),
                        Total::figures,
                        Total::pressure),
                cluster.freshness(null),
                totals.keySet().stream().filter(listing::finds).count());
        return new PastNamespacePage(
                Page.merge(List.of(rows), listing.paging())
                        .map(total -> new PastNamespace(
                                name, total.namespace, at, blind, total.figures.capped(), null, null, total.quotas)),
                blind);
    }

    public Found<PastNamespace> namespace(NamespaceKey key) {
        ClusterPast cluster = known(key);
        return new Found<>(namespace(cluster, key, null, null), cluster.freshness(key.namespace()));
    }

    /** With its applications, and its pods if those are wanted. */
    public Page<PastNamespace> breakdown(NamespaceKey key, boolean withPods) {
        ClusterPast cluster = known(key);
        List<PastPod> pods = withPods ? pods(key) : List.of();
        List<PastApplication> applications = PastTrees.of(past, key, at).stream()
                .map(Row::value)
                .map(one -> one.shown(key, at))
                .toList();
        return new Page<>(
                List.of(namespace(cluster, key, applications, pods.isEmpty() ? null : pods)),
                null,
                cluster.freshness(key.namespace()));
    }

    public PastApplicationPage applications(NamespaceKey key, Paging paging) {
        ClusterPast cluster = known(key);
        Page<PastTrees.Member> page = Page.merge(
                List.of(new Rows<>(
                        paging.pick(PastTrees.of(past, key, at).stream()), cluster.freshness(key.namespace()))),
                paging);
        Figures total = total(cluster, key).figures;
        return new PastApplicationPage(
                page.map(one -> one.shown(key, at)),
                isBlind(cluster),
                page.items().stream()
                        .map(PastTrees.Member::figures)
                        .reduce(total, Figures::minus)
                        .capped(),
                total.capped());
    }

    public Found<PastApplicationView> application(NamespaceKey key, String kind, String name) {
        ClusterPast cluster = known(key);
        List<PastTrees.Member> named = PastTrees.of(past, key, at).stream()
                .map(Row::value)
                .filter(one -> one.name().name().equals(name))
                .toList();
        PastTrees.Member found = UsageQueries.only(named, PastTrees.Member::name, kind)
                .or(() -> UsageQueries.only(everNamed(key, name), Function.identity(), kind)
                        .map(PastTrees.Member::new))
                .orElseThrow(() -> Failure.notFound("the history of namespace " + key.namespace()
                        + " has no application " + kind + "/" + name + " that held anything"));
        return new Found<>(
                new PastApplicationView(
                        found.shown(key, at),
                        isBlind(cluster),
                        total(cluster, key).figures.minus(found.figures()).capped()),
                cluster.freshness(key.namespace()));
    }

    /** The spans that stood at an instant. */
    static Sql standing(Instant at, Predicate<Span.Type> types, Sql wanted) {
        return Sql.of(
                "(SELECT *, coalesce(placed_at <= ?, false) AS placed FROM ?)",
                at.toEpochMilli(),
                SpanTable.within(new TimeRange(at, at.plusMillis(1)), types, wanted));
    }

    private ClusterPast known(NamespaceKey key) {
        ClusterPast cluster = past.of(key);
        cluster.requireKnown(at);
        cluster.whyUnwatched(key.namespace(), new TimeRange(at, at.plusMillis(1)))
                .ifPresent(why -> {
                    throw Failure.outOfRange(why);
                });
        return cluster;
    }

    private PastNamespace namespace(
            ClusterPast cluster,
            NamespaceKey key,
            @Nullable List<PastApplication> applications,
            @Nullable List<PastPod> pods) {
        Total total = total(cluster, key);
        return new PastNamespace(
                key.cluster(),
                key.namespace(),
                at,
                isBlind(cluster),
                total.figures.capped(),
                applications,
                pods,
                total.quotas);
    }

    private Total total(ClusterPast cluster, NamespaceKey key) {
        return totals(cluster, key.namespace())
                .getOrDefault(key.namespace(), total(cluster, key.namespace(), Figures.NONE, Map.of()));
    }

    private Map<String, Total> totals(ClusterPast cluster, @Nullable String namespace) {
        var figures = new TreeMap<String, Figures>();
        var quotas = new HashMap<String, Map<String, QuotaState>>();
        past.session()
                .forEach(
                        Sql.of(
                                "SELECT namespace, type, amount, placed, count(*), CASE WHEN type = 'quota' THEN name END, quota FROM ? GROUP BY ALL",
                                standing(
                                        at,
                                        type -> type != Span.Type.NODE && type != Span.Type.USED,
                                        past.visible(List.of(cluster.cluster()), namespace))),
                        row -> {
                            figures.merge(
                                    row.getString(1),
                                    Columns.typeOf(row.getString(2))
                                            .figuresOf(
                                                    Columns.amountOf(row.getString(3))
                                                            .times(row.getLong(5)),
                                                    row.getBoolean(4)),
                                    Figures::plus);
                            if (row.getString(7) != null) {
                                quotas.computeIfAbsent(row.getString(1), name -> new TreeMap<>())
                                        .put(row.getString(6), Columns.parse(row.getString(7), QuotaState.class));
                            }
                        });
        var totals = new TreeMap<String, Total>();
        figures.forEach((name, sum) ->
                totals.put(name, total(cluster, name, sum, quotas.getOrDefault(name, Map.of()))));
        return totals;
    }

    private Total total(ClusterPast cluster, String namespace, Figures figures, Map<String, QuotaState> quotas) {
        var terms = new TreeMap<String, QuotaFacts>();
        quotas.forEach((name, quota) -> terms.put(name, quota.terms()));
        List<String> counted = quotas.values().stream()
                .flatMap(quota -> quota.counted().stream())
                .distinct()
                .sorted()
                .toList();
        return new Total(
                namespace,
                figures,
                at.isBefore(cluster.upgraded().teamsSince())
                        ? null
                        : QuotaRecord.of(
                                terms,
                                (name, quota) ->
                                        requireNonNull(quotas.get(name)).headroom(figures),
                                counted));
    }

    private List<PastPod> pods(NamespaceKey key) {
        return past.session()
                .list(
                        Sql.of(
                                "SELECT name, uid, application, amount, placed FROM ? ORDER BY split_part(application, '/', 2), application, name",
                                standing(
                                        at,
                                        type -> type == Span.Type.POD || type == Span.Type.CLAIM,
                                        past.visible(key))),
                        row -> {
                            Amount held = Billed.counted(Columns.amountOf(row.getString(4)))
                                    .capped();
                            return new PastPod(
                                    row.getString(1),
                                    row.getString(2),
                                    Columns.applicationOf(row.getString(3)),
                                    held,
                                    row.getBoolean(5) ? held : Amount.NONE);
                        });
    }

    private List<AppRef> everNamed(NamespaceKey key, String name) {
        Sql wanted = past.visible(key).and(Sql.of("ends_with(application, ?)", "/" + name));
        return past.session()
                .list(
                        Sql.of(
                                "SELECT application FROM spans WHERE ? UNION SELECT application FROM open_spans WHERE ? ORDER BY ALL",
                                wanted,
                                wanted),
                        row -> Columns.applicationOf(row.getString(1)));
    }

    private boolean isBlind(ClusterPast cluster) {
        return !cluster.blind(new TimeRange(at, at.plusMillis(1)), Basis.COMMITTED::restsOn)
                .periods()
                .isEmpty();
    }
}
