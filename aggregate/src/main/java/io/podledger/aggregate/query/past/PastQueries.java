package io.podledger.aggregate.query.past;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.output.QuotaRecord;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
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

    public record PastApplication(
            String cluster,
            String namespace,
            @JsonUnwrapped AppRef application,
            Instant at,
            @JsonUnwrapped Figures.Capped figures) {}

    public record PastPod(String name, String uid, AppRef application, Amount held, Amount placed) {}

    public record PastApplicationView(
            @JsonUnwrapped PastApplication application, boolean blind, Figures.Capped restOfNamespace) {}

    public record PastApplicationPage(
            @JsonUnwrapped Page<PastApplication> page,
            boolean blind,
            Figures.Capped restOfNamespace,
            Figures.Capped total) {}

    public record PastNamespacePage(@JsonUnwrapped Page<PastNamespace> page, boolean blind) {}

    record Total(
            String namespace,
            Figures figures,
            boolean blind,
            @Nullable List<QuotaRecord> quotas) {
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

    record Totals(Rows<Total> rows, boolean blind) {}

    public record NamespacesAt(String cluster, Instant at, Listing listing) implements PartitionQuery<Totals> {
        @Override
        public Totals run(Replica replica, Viewer viewer) {
            ClusterHistory past = ClusterHistory.of(replica, cluster, viewer.grant());
            past.requireKnown(at, viewer.now());
            if (listing.order() == Listing.Order.PRESSURE && !past.isItemizedFrom(at)) {
                throw Failure.badInput("quotas were not kept at that time: sort by name, cpu or memory");
            }
            var totals = new TreeMap<String, Figures>();
            held(past, Subject.Type.TEAM, null, at)
                    .forEach(row -> totals.merge(row.value().subject.namespace(), row.value().figures, Figures::plus));
            boolean blind = isBlind(past, at);
            var rows = new Rows<>(
                    listing.pick(
                            totals.entrySet().stream()
                                    .map(total -> new Row<>(
                                            total.getKey(),
                                            new Total(
                                                    total.getKey(),
                                                    total.getValue(),
                                                    blind,
                                                    new PastQuotas(past, new NamespaceKey(cluster, total.getKey()))
                                                            .at(at, total.getValue())))),
                            Total::figures,
                            Total::pressure),
                    past.sync().freshness(viewer, null),
                    totals.keySet().stream().filter(listing::finds).count());
            return new Totals(rows, blind);
        }

        @Override
        public boolean isSlow() {
            return true;
        }
    }

    private record Held(Subject subject, Figures figures) {}

    /** One namespace at the instant. */
    private record Then(ClusterHistory past, NamespaceKey key, Instant at) {
        List<Row<Held>> held(Subject.Type type) {
            return PastQueries.held(past, type, key.namespace(), at);
        }

        Figures total() {
            return sum(held(Subject.Type.TEAM).stream().map(Row::value).toList());
        }

        @Nullable
        List<QuotaRecord> quotas() {
            return new PastQuotas(past, key).at(at, total());
        }

        PastApplication application(Held held) {
            return new PastApplication(
                    key.cluster(), key.namespace(), held.subject.application(), at, held.figures.capped());
        }
    }

    private final QueryRouter router;
    private final Instant at;

    public PastQueries(QueryRouter router, Instant at) {
        this.router = router;
        this.at = at;
    }

    public PastNamespacePage namespaces(String cluster, Listing listing) {

        List<Totals> parts = router.ask(cluster, null, new NamespacesAt(cluster, at, listing));
        return new PastNamespacePage(
                Page.merge(parts.stream().map(Totals::rows).toList(), listing.paging())
                        .map(total -> new PastNamespace(
                                cluster,
                                total.namespace,
                                at,
                                total.blind,
                                total.figures.capped(),
                                null,
                                null,
                                total.quotas)),
                parts.stream().anyMatch(Totals::blind));
    }

    public Found<PastNamespace> namespace(NamespaceKey key) {
        return then(
                key,
                then -> new PastNamespace(
                        key.cluster(),
                        key.namespace(),
                        at,
                        isBlind(then.past, at),
                        then.total().capped(),
                        null,
                        null,
                        then.quotas()));
    }

    /** With its applications; and with its pods, where the ledger has kept them. */
    public Page<PastNamespace> breakdown(NamespaceKey key) {
        Found<PastNamespace> found = then(key, then -> {
            List<PastPod> pods = then.held(Subject.Type.POD).stream()
                    .map(Row::value)
                    .map(pod -> new PastPod(
                            pod.subject.podName(),
                            pod.subject.podUid(),
                            pod.subject.application(),
                            pod.figures.held().capped(),
                            pod.figures.placed().capped()))
                    .toList();
            List<PastApplication> applications = then.held(Subject.Type.APPLICATION).stream()
                    .map(row -> then.application(row.value()))
                    .toList();
            return new PastNamespace(
                    key.cluster(),
                    key.namespace(),
                    at,
                    isBlind(then.past, at),
                    then.total().capped(),
                    applications,
                    pods.isEmpty() ? null : pods,
                    then.quotas());
        });
        return new Page<>(List.of(found.value()), null, found.freshness());
    }

    public PastApplicationPage applications(NamespaceKey key, Paging paging) {
        return then(key, then -> {
                    Freshness freshness = then.past.sync().freshness(router.viewer(), key.namespace());

                    List<Row<Held>> rows = then.held(Subject.Type.APPLICATION).stream()
                            .filter(row -> paging.isAhead(row.name()))
                            .toList();
                    Page<Held> page = Page.merge(List.of(new Rows<>(rows, freshness)), paging);
                    Figures total = then.total();
                    return new PastApplicationPage(
                            page.map(then::application),
                            isBlind(then.past, at),
                            total.minus(sum(page.items())).capped(),
                            total.capped());
                })
                .value();
    }

    public Found<PastApplicationView> application(NamespaceKey key, String kind, String name) {
        return then(key, then -> {
            List<AppRef> named = then
                    .past
                    .store()
                    .rows(StoreKeys.accounts(key.cluster(), Subject.Type.APPLICATION)
                            .under(key.namespace())
                            .under(name))
                    .stream()
                    .filter(row -> !row.value().isEmptySince(then.past.visibleFrom(key.namespace())))
                    .map(row -> AppRef.of(GroupKind.parse(row.name()), name))
                    .toList();
            AppRef application = UsageQueries.only(named, Function.identity(), kind)
                    .orElseThrow(() -> Failure.notFound("the history of namespace " + key.namespace()
                            + " has no application " + kind + "/" + name + " that held anything"));
            Figures figures = sum(then.held(Subject.Type.APPLICATION).stream()
                    .map(Row::value)
                    .filter(held -> held.subject.application().equals(application))
                    .toList());
            return new PastApplicationView(
                    new PastApplication(key.cluster(), key.namespace(), application, at, figures.capped()),
                    isBlind(then.past, at),
                    then.total().minus(figures).capped());
        });
    }

    private <T> Found<T> then(NamespaceKey key, Function<Then, T> query) {
        return router.inHistoryOf(key, past -> {
            past.requireKnown(at, router.now());
            past.whyUnwatched(key.namespace(), new TimeRange(at, at.plusMillis(1)))
                    .ifPresent(why -> {
                        throw Failure.outOfRange(why);
                    });
            return query.apply(new Then(past, key, at));
        });
    }

    private static boolean isBlind(ClusterHistory past, Instant at) {
        return !past.blind(new TimeRange(at, at.plusMillis(1)), ClusterHistory.kindsBehind(Balance.Basis.COMMITTED))
                .isEmpty();
    }

    private static List<Row<Held>> held(
            ClusterHistory past, Subject.Type type, @Nullable String namespace, Instant at) {
        var rows = new ArrayList<Row<Held>>();
        past.forEach(type, namespace, at, line -> {
            Figures figures = line.figuresAt(at);
            if (!figures.equals(Figures.NONE)) {
                rows.add(new Row<>(line.subject().name(), new Held(line.subject(), figures)));
            }
        });
        return rows;
    }

    private static Figures sum(List<Held> all) {
        return all.stream().map(Held::figures).reduce(Figures.NONE, Figures::plus);
    }
}
