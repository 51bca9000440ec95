package io.podledger.history.past;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.table.Columns;
import io.podledger.history.table.SpanTable;
import io.podledger.history.table.Sql;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import io.podledger.model.span.Span;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tariffs of a stretch of the past. A class's node is the largest that it has had so far on that day in UTC, so no later node changes what an earlier hour cost.
 */
public final class Tariffs {
    private record Seen(String cluster, String nodeClass, Amount offered, Instant at) {}

    private final @Nullable Prices prices;
    private final Map<String, NavigableMap<Instant, Map<String, Amount>>> shapes = new HashMap<>();
    private final Map<String, NavigableSet<Instant>> changes = new HashMap<>();
    private final Map<Map.Entry<String, Instant>, Tariff> made = new HashMap<>();

    /** The days are a condition that may narrow the range. Every caller's rates rest on the nodes, also where they may not see them. */
    public Tariffs(Past past, Collection<String> clusters, TimeRange range, Sql days) {
        this.prices = past.router().terms().prices();
        List<Seen> seen = past.session()
                .list(
                        Sql.of(
                                "SELECT cluster, node_class, amount, greatest(min(since), day * 86400000::BIGINT) AS first FROM ? WHERE node_class IS NOT NULL GROUP BY cluster, node_class, amount, day ORDER BY first",
                                SpanTable.within(
                                        new TimeRange(Instants.midnight(range.since()), range.until()),
                                        Span.Type.NODE::equals,
                                        Sql.of("cluster IN (?)", clusters),
                                        days)),
                        row -> new Seen(
                                row.getString(1),
                                row.getString(2),
                                telling(row.getString(2), Columns.amountOf(row.getString(3))),
                                Instant.ofEpochMilli(row.getLong(4))));
        seen.stream()
                .collect(Collectors.groupingBy(Seen::cluster))
                .forEach((cluster, nodes) -> shapes.put(cluster, shapesOf(nodes)));
    }

    /** Between two of these, nothing of that cluster's tariff changes. */
    public NavigableSet<Instant> changes(String cluster) {
        return changes.computeIfAbsent(cluster, none -> {
            var all = new TreeSet<>(shapesOf(cluster).keySet());
            all.addAll(prices == null ? Set.of() : prices.changes());
            return all;
        });
    }

    public Tariff at(String cluster, Instant time) {
        return made.computeIfAbsent(
                Map.entry(cluster, requireNonNull(changes(cluster).floor(time))),
                none -> new Tariff(
                        prices,
                        time,
                        requireNonNull(shapesOf(cluster).floorEntry(time)).getValue()));
    }

    private NavigableMap<Instant, Map<String, Amount>> shapesOf(String cluster) {
        return shapes.computeIfAbsent(cluster, none -> shapesOf(List.of()));
    }

    /** A class keeps its last shape, and has its first from the start. */
    private static NavigableMap<Instant, Map<String, Amount>> shapesOf(List<Seen> inOrder) {
        var byClass = new HashMap<String, NavigableMap<Instant, Amount>>();
        for (Seen node : inOrder) {
            NavigableMap<Instant, Amount> own = byClass.computeIfAbsent(node.nodeClass, none -> new TreeMap<>());
            own.put(
                    node.at,
                    own.isEmpty() || own.lastKey().isBefore(Instants.midnight(node.at))
                            ? node.offered
                            : own.lastEntry().getValue().max(node.offered));
        }
        var news = new TreeMap<Instant, Map<String, Amount>>(Map.of(Instant.MIN, new HashMap<>()));
        byClass.forEach((nodeClass, own) -> own.forEach((at, shape) -> {
            Map.Entry<Instant, Amount> before = own.lowerEntry(at);
            if (before == null || !before.getValue().equals(shape)) {
                news.computeIfAbsent(before == null ? Instant.MIN : at, none -> new HashMap<>())
                        .put(nodeClass, shape);
            }
        }));
        var standing = new HashMap<String, Amount>();
        news.replaceAll((at, changed) -> {
            standing.putAll(changed);
            return Map.copyOf(standing);
        });
        return news;
    }

    /** Sizes matter only where a node's price is split. Without them the shapes seldom change. */
    private Amount telling(String nodeClass, Amount offered) {
        // An earlier release's span is the sum of a class.
        Amount one = offered.dividedUp(Math.max(1, offered.get(Supply.NODES).longValue()));
        return prices != null && prices.pricesWhole(nodeClass)
                ? one
                : Amount.of(one.asMap().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                part -> part.getKey().startsWith(Gpus.REPLICAS) ? part.getValue() : BigInteger.ONE)));
    }
}
