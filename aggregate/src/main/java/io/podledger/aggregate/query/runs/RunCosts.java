package io.podledger.aggregate.query.runs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.query.report.Pricing;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Completion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What runs have cost: what they and their descendants had placed in the time that their completions meter. */
public final class RunCosts {
    record Run(String id, String namespace, AppRef application, TimeRange metered) {}

    /** By the completion's id. */
    record Priced(Map<String, Cost> costs) {}

    public record OfRuns(String cluster, Prices prices, List<Run> runs) implements PartitionQuery<Priced> {
        @Override
        public Priced run(Replica replica, Viewer viewer) {
            ClusterHistory past = ClusterHistory.of(replica, cluster, viewer.grant());
            var costs = new HashMap<String, Cost>();
            for (Run run : runs) {
                if (past.isItemizedFrom(run.metered.since())
                        && !run.metered.since().isBefore(past.sync().progress().horizon())) {
                    costs.put(run.id, costOf(past, run));
                }
            }
            return new Priced(costs);
        }

        private Cost costOf(ClusterHistory past, Run run) {
            var pricing = new Pricing(prices, List.of(run.metered));
            var namespace = new NamespaceKey(cluster, run.namespace);
            var tree = new ArrayList<>(List.of(run.application));
            var seen = new HashSet<>(tree);
            Cost cost = Cost.NONE;
            for (int i = 0; i < tree.size(); i++) {
                past.store().rows(StoreKeys.everChildren(namespace, tree.get(i))).stream()
                        .map(Row::value)
                        .filter(seen::add)
                        .forEach(tree::add);
                String name = StoreKeys.nameOf(tree.get(i));
                for (Row<Account> share : past.store()
                        .rows(StoreKeys.accounts(cluster, Subject.Type.SHARE)
                                .under(run.namespace)
                                .under(name))) {
                    var subject = new Subject(Subject.Type.SHARE, run.namespace, name + "/" + share.name());
                    cost = cost.plus(pricing.costOf(
                                    new ClusterHistory.Line(past, subject, share.value()),
                                    requireNonNull(subject.payer()).nodeClass())
                            .get(0));
                }
            }
            return cost;
        }

        @Override
        public boolean isSlow() {
            return true;
        }
    }

    private RunCosts() {}

    /** By id, for completions of one cluster. A run that was not metered, or whose history is not kept by share, has none. */
    public static Map<String, Cost> of(QueryRouter router, Prices prices, List<Completion> completions) {
        var byPartition = new TreeMap<Integer, List<Run>>();
        for (Completion one : completions) {
            if (one.meteredSince() != null) {
                byPartition
                        .computeIfAbsent(
                                router.partitions().partitionOf(new NamespaceKey(one.cluster(), one.namespace())),
                                partition -> new ArrayList<>())
                        .add(new Run(
                                one.id(),
                                one.namespace(),
                                one.application(),
                                new TimeRange(
                                        one.meteredSince(), requireNonNullElse(one.meteredUntil(), one.observedAt()))));
            }
        }
        var costs = new HashMap<String, Cost>();
        byPartition.forEach((partition, runs) -> costs.putAll(QueryRouter.await(router.partitions()
                        .ask(partition, new OfRuns(completions.get(0).cluster(), prices, runs), router.viewer()))
                .costs));
        return costs;
    }
}
