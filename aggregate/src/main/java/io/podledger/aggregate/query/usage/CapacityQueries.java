package io.podledger.aggregate.query.usage;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.SyncStatus;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.TeamShare;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import io.podledger.model.amount.Amount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a cluster's nodes offer now, and how much of it is taken. */
public final class CapacityQueries {
    /**
     * Of one class, or of all.
     *
     * @param idle negative where pods are still placed on nodes that are gone
     * @param hourlyCost of the nodes, and {@code hourlyIdleCost} the part of it that is idle
     */
    public record Room(
            @Nullable String nodeClass,
            long nodes,
            Amount allocatable,
            Amount placed,
            Amount idle,
            @Nullable String hourlyCost,
            @Nullable String hourlyIdleCost) {}

    /** {@code unclassed} is placed on nodes that are not known, and so is in no item. */
    public record Capacity(
            String cluster,
            List<Room> items,
            Room total,
            Amount unclassed,
            @Nullable String currency) {}

    /** Both by class, with an empty name for none. */
    record Part(Map<String, Amount> offered, Map<String, Amount> placed, Freshness freshness) {}

    public record Placed(String cluster) implements PartitionQuery<Part> {
        @Override
        public Part run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, null).run(replica, viewer);
            whyUnknown(replica, cluster).ifPresent(why -> {
                throw Failure.outOfRange(why);
            });
            var part = new Part(new HashMap<>(), new HashMap<>(), freshness);
            for (Row<TeamShare> row : replica.rows(StoreKeys.teamShares(cluster))) {
                TeamShare share = row.value();
                (share.namespace().equals(Names.CLUSTER_SCOPE) ? part.offered : part.placed)
                        .merge(
                                requireNonNullElse(share.nodeClass(), ""),
                                share.figures().placed(),
                                Amount::plus);
            }
            return part;
        }
    }

    private record Sum(Amount offered, Amount placed, Cost cost, Cost idleCost) {
        Sum plus(Sum other) {
            return new Sum(
                    offered.plus(other.offered),
                    placed.plus(other.placed),
                    cost.plus(other.cost),
                    idleCost.plus(other.idleCost));
        }

        Room shown(@Nullable String nodeClass, boolean priced) {
            Amount allocatable = Billable.onNodes(offered);
            return new Room(
                    nodeClass,
                    offered.get(Supply.NODES).longValue(),
                    allocatable.capped(),
                    placed.capped(),
                    allocatable.minus(placed).capped(),
                    priced ? cost.text() : null,
                    priced ? idleCost.text() : null);
        }
    }

    private CapacityQueries() {}

    static Optional<String> whyUnknown(Replica replica, String cluster) {
        if (SyncStatus.requireSynced(replica, cluster).entry().source().namespaces() != null) {
            return Optional.of("what is idle is not known, since ingest does not watch every namespace");
        }
        return replica.get(StoreKeys.followedSince(cluster, ClusterFamily.NODE)) == null
                ? Optional.of("the Nodes of cluster " + cluster + " are not followed: `podledger status` says why")
                : Optional.empty();
    }

    public static Found<Capacity> capacity(QueryRouter router, String cluster) {
        router.grant().requireWhole(cluster);
        List<Part> parts = router.ask(cluster, null, new Placed(cluster));
        Prices prices = router.terms().prices();

        var classes = new TreeSet<String>();
        parts.forEach(part -> {
            classes.addAll(part.offered.keySet());
            classes.addAll(part.placed.keySet());
        });
        classes.remove("");
        var items = new ArrayList<Room>();
        var total = new Sum(Amount.NONE, Amount.NONE, Cost.NONE, Cost.NONE);
        for (String nodeClass : classes) {
            Amount offered = sum(parts, Part::offered, nodeClass);
            Amount placed = sum(parts, Part::placed, nodeClass);
            var tariff = new Tariff(
                    prices,
                    router.now(),
                    Map.of(
                            nodeClass,
                            offered.dividedUp(
                                    Math.max(1, offered.get(Supply.NODES).longValue()))));
            Cost cost = tariff.hourlyCostOf(offered, nodeClass);
            var sum = new Sum(
                    offered,
                    Billable.onNodes(placed),
                    cost,
                    cost.plus(tariff.hourlyCostOf(tariff.supplied(placed, nodeClass), nodeClass)
                            .negated()));
            items.add(sum.shown(nodeClass, prices != null));
            total = total.plus(sum);
        }
        return new Found<>(
                new Capacity(
                        cluster,
                        items,
                        total.shown(null, prices != null),
                        Billable.onNodes(sum(parts, Part::placed, "")).capped(),
                        prices == null ? null : prices.currency()),
                parts.stream().map(Part::freshness).reduce(Freshness::and).orElseThrow());
    }

    private static Amount sum(List<Part> parts, Function<Part, Map<String, Amount>> figure, String nodeClass) {
        return parts.stream()
                .map(part -> figure.apply(part).getOrDefault(nodeClass, Amount.NONE))
                .reduce(Amount.NONE, Amount::plus);
    }
}
