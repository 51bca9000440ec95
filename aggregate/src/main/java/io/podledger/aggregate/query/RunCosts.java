package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.store.Row;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.internal.billing.Cost;
import io.podledger.model.internal.billing.Prices;
import io.podledger.model.output.Completion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What runs have cost: what they and their descendants had placed in the time that their completions meter. */
public final class RunCosts {
    record Run(String id, String namespace, AppRef application, Span metered) {}

    /** By the completion's id. */
    record Priced(Map<String, Cost> costs) {}

    public record OfRuns(String cluster, Prices prices, List<Run> runs) implements Ask<Priced> {
        @Override
        public Priced run(Replica replica, Viewer viewer) {
            Past past = Past.of(replica, cluster, viewer.grant());
            var costs = new HashMap<String, Cost>();
            for (Run run : runs) {
                if (past.isItemizedFrom(run.metered.since())
                        && !run.metered.since().isBefore(past.sync().tally().horizon())) {
                    costs.put(run.id, costOf(past, run));
                }
            }
            return new Priced(costs);
        }

        private Cost costOf(Past past, Run run) {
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
                                    new Past.Line(past, subject, share.value()),
                                    requireNonNull(subject.payer()).nodeClass())
                            .get(0));
                }
            }
            return cost;
        }
    
@Override public boolean isSlow() { return true; }
}

    private RunCosts() {}

    /** By id, for completions of one cluster. A run that was not metered, or whose history is not kept by share, has none. */
    public static Map<String, Cost> of(Books books, Prices prices, List<Completion> completions) {
        var byPartition = new TreeMap<Integer, List<Run>>();
        for (Completion one : completions) {
            if (one.meteredSince() != null) {
                byPartition
                        .computeIfAbsent(
                                books.partitions().partitionOf(new NamespaceKey(one.cluster(), one.namespace())),
                                partition -> new ArrayList<>())
                        .add(new Run(
                                one.id(),
                                one.namespace(),
                                one.application(),
                                new Span(
                                        one.meteredSince(), requireNonNullElse(one.meteredUntil(), one.observedAt()))));
            }
        }
        var costs = new HashMap<String, Cost>();
        byPartition.forEach((partition, runs) -> costs.putAll(Books.await(books.partitions()
                        .ask(partition, new OfRuns(completions.get(0).cluster(), prices, runs), books.viewer()))
                .costs));
        return costs;
    }
}
