package io.podledger.history.past;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Money;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.History;
import io.podledger.history.table.Sql;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.amount.Amount;
import io.podledger.model.span.Span;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rates that workloads pay, by the classes of node that their pods have been on in the last two days. */
public final class PaidRates {
    private static final Duration LATELY = Duration.ofDays(2);

    private final Tariff tariff;
    /** By namespace and workload, and by namespace alone: the milliseconds on each class. Absent where all classes cost the same. */
    private final @Nullable Map<String, Map<String, Long>> placed;

    private PaidRates(Tariff tariff, @Nullable Map<String, Map<String, Long>> placed) {
        this.tariff = tariff;
        this.placed = placed;
    }

    /** There must be prices. Empty while the past is needed and not ready. */
    public static Optional<PaidRates> of(QueryRouter router, History history, String cluster, Set<String> namespaces) {
        Prices prices = requireNonNull(router.terms().prices());
        if (!prices.namesNodes() || namespaces.isEmpty()) {
            return Optional.of(new PaidRates(new Tariff(prices, router.now(), Map.of()), null));
        }
        try (var past = new Past(router, history)) {
            Instant now = past.of(cluster, null).known().until();
            var lately = new TimeRange(now.minus(LATELY), now);
            var pieces = new Pieces();
            pieces.add(0, cluster, lately);
            var placed = new HashMap<String, Map<String, Long>>();
            past.session()
                    .forEach(
                            Sql.of(
                                    "SELECT namespace, owner, coalesce(node_class, ''), sum(millis)::BIGINT FROM (SELECT *, ? AS millis, unnest(list_distinct(['', application, parent, top])) AS owner FROM ?) WHERE millis > 0 GROUP BY ALL",
                                    Pieces.PLACED_MILLIS,
                                    pieces.join(
                                            past.session(),
                                            Span.Type.POD::equals,
                                            past.visible(List.of(cluster), null)
                                                    .and(Sql.of("namespace IN (?)", namespaces)))),
                            row -> placed.computeIfAbsent(
                                            row.getString(1) + "/" + row.getString(2), none -> new HashMap<>())
                                    .put(row.getString(3), row.getLong(4)));
            return Optional.of(
                    new PaidRates(new Tariffs(past, List.of(cluster), lately, Sql.TRUE).at(cluster, now), placed));
        } catch (Failure e) {
            return Optional.empty();
        }
    }

    /** A workload whose pods go by other names has its namespace's rates. Empty if a rate is missing, or nothing has run there. */
    public Optional<String> hourlyCostOf(Amount amount, String namespace, AppRef workload) {
        Map<String, Long> classes = placed == null
                ? Map.of("", 1L)
                : placed.getOrDefault(namespace + "/" + workload, placed.getOrDefault(namespace + "/", Map.of()));
        Cost sum = classes.entrySet().stream()
                .map(one -> tariff.hourlyCostOf(
                        amount.times(one.getValue()), one.getKey().isEmpty() ? null : one.getKey()))
                .reduce(Cost.NONE, Cost::plus);
        long all = classes.values().stream().mapToLong(Long::longValue).sum();
        return all == 0 || !sum.unpriced().isEmpty()
                ? Optional.empty()
                : Optional.of(Money.text(Money.rounded(sum.total().divide(BigInteger.valueOf(all)))));
    }
}
