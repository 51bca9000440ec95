package io.podledger.aggregate.query.admission;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.kinds.kueue.LocalQueueFacts;
import io.podledger.kinds.kueue.QueueFacts;
import io.podledger.kinds.kueue.QueuedFacts;
import io.podledger.kinds.kueue.QuotaTree;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How Kueue's queues stand: what each may have, who has it, and who waits. */
public final class QueueQueries {
    private static final int MOST_LISTED = 50;

    /**
     * A ClusterQueue.
     *
     * @param inactive why it admits nothing
     * @param scarcest the resource that its waiters lack most, by which its holders are ranked
     * @param holders the largest of the Workloads that have its quota, as far as the caller may see them
     * @param neighbours the same of the other queues of its cohorts, if this has any that wait
     * @param waiters the oldest of those that wait, which is not Kueue's order
     */
    public record Queue(
            String name,
            @Nullable String cohort,
            @Nullable String inactive,
            List<Quota> quotas,
            long admitted,
            long pending,
            Amount waiting,
            String scarcest,
            List<Entry> holders,
            List<Entry> neighbours,
            List<Entry> waiters) {}

    /**
     * One resource of one flavor.
     *
     * @param available what more the queue could have now, with what it may borrow
     */
    public record Quota(
            String flavor,
            String resource,
            BigInteger nominal,
            BigInteger used,
            BigInteger borrowed,
            BigInteger available) {}

    /** The application behind a Workload. The amount is what it has reserved, or else what it asks for. */
    public record Entry(
            String namespace,
            @JsonUnwrapped AppRef application,
            String clusterQueue,
            Amount amount,
            @Nullable Instant since,
            @Nullable String reason) {}

    public record Queues(String cluster, List<Queue> items) {}

    record Listed(
            String namespace,
            AppRef application,
            String clusterQueue,
            @Nullable Instant since,
            QueuedFacts workload) {
        Entry shown() {
            return new Entry(
                    namespace,
                    application,
                    clusterQueue,
                    workload.reserved().values().stream()
                            .reduce(Amount::plus)
                            .orElse(workload.requests())
                            .capped(),
                    since,
                    workload.reason());
        }
    }

    /** {@code usedBy} has the ClusterQueues that each namespace has a LocalQueue for. */
    record Part(
            List<KubeObject> clusterQueues,
            List<KubeObject> cohorts,
            Map<String, List<String>> usedBy,
            List<Listed> workloads,
            Freshness freshness) {}

    public record Queued(String cluster) implements PartitionQuery<Part> {
        @Override
        public Part run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, null).run(replica, viewer);
            Function<GroupKind, List<KubeObject>> all = kind -> replica.rows(StoreKeys.objects(cluster, kind)).stream()
                    .map(row -> row.value().object())
                    .filter(one -> Kinds.has(kind, Trait.CLUSTER_SCOPED)
                            || viewer.grant().sees(cluster, one.meta().namespace()))
                    .toList();
            var leadsTo = new HashMap<List<String>, String>();
            var usedBy = new HashMap<String, List<String>>();
            for (KubeObject queue : all.apply(KueueFamily.LOCAL_QUEUE)) {
                if (queue.facts() instanceof LocalQueueFacts local) {
                    leadsTo.put(List.of(queue.meta().namespace(), queue.meta().name()), local.clusterQueue());
                    usedBy.computeIfAbsent(queue.meta().namespace(), none -> new ArrayList<>())
                            .add(local.clusterQueue());
                }
            }
            var workloads = new ArrayList<Listed>();
            for (KubeObject one : all.apply(KueueFamily.WORKLOAD)) {
                if (one.facts() instanceof QueuedFacts workload
                        && (workload.clusterQueue() != null || workload.stage() == QueuedFacts.Stage.PENDING)) {
                    String namespace = one.meta().namespace();
                    workloads.add(new Listed(
                            namespace,
                            KueueFamily.applicationOf(one),
                            requireNonNullElse(
                                    workload.clusterQueue(),
                                    leadsTo.getOrDefault(List.of(namespace, workload.localQueue()), "")),
                            one.meta().creationTimestamp(),
                            workload));
                }
            }
            return new Part(
                    all.apply(KueueFamily.CLUSTER_QUEUE), all.apply(KueueFamily.COHORT), usedBy, workloads, freshness);
        }
    }

    private QueueQueries() {}

    /** All, or those that one namespace can use. A caller who is confined to namespaces sees only theirs. */
    public static Found<Queues> queues(QueryRouter router, String cluster, @Nullable String namespace) {
        if (namespace != null) {
            router.grant().require(new NamespaceKey(cluster, namespace));
        }
        List<Part> parts = router.ask(cluster, null, new Queued(cluster));
        List<Listed> workloads =
                parts.stream().flatMap(part -> part.workloads.stream()).toList();
        QuotaTree tree = new QuotaTree(parts.get(0).clusterQueues, parts.get(0).cohorts)
                .inUse(() -> workloads.stream().map(Listed::workload).toList());
        Set<String> usable = parts.stream()
                .flatMap(part -> part.usedBy.entrySet().stream())
                .filter(one -> namespace == null || namespace.equals(one.getKey()))
                .flatMap(one -> one.getValue().stream())
                .collect(Collectors.toSet());
        boolean all =
                namespace == null && router.grant().onlyNamespaces(cluster).isEmpty();
        Map<String, List<Listed>> byQueue = workloads.stream().collect(Collectors.groupingBy(Listed::clusterQueue));
        return new Found<>(
                new Queues(
                        cluster,
                        tree.queues().stream()
                                .filter(queue -> all || usable.contains(queue.name))
                                .map(queue -> describe(queue, tree, byQueue, namespace))
                                .toList()),
                parts.stream().map(Part::freshness).reduce(Freshness::and).orElseThrow());
    }

    private static Queue describe(
            QuotaTree.Node queue, QuotaTree tree, Map<String, List<Listed>> byQueue, @Nullable String namespace) {
        QueueFacts facts = queue.facts();
        List<Listed> own = byQueue.getOrDefault(queue.name, List.of());
        List<Listed> waiters =
                own.stream().filter(one -> one.workload.clusterQueue() == null).toList();
        Amount waiting = waiters.stream().map(one -> one.workload.requests()).reduce(Amount.NONE, Amount::plus);
        List<Quota> quotas = queue.slots().stream()
                .map(slot -> new Quota(
                        slot.flavor(),
                        slot.key(),
                        capped(queue.nominal(slot)),
                        capped(queue.used(slot)),
                        capped(queue.used(slot).subtract(queue.nominal(slot))),
                        capped(queue.available(slot))))
                .toList();
        String scarce = scarcest(quotas, waiting);
        Stream<Listed> neighbours = tree.queues().stream()
                .filter(other -> !waiters.isEmpty()
                        && !other.equals(queue)
                        && other.root().equals(queue.root()))
                .flatMap(other -> byQueue.getOrDefault(other.name, List.of()).stream());
        return new Queue(
                queue.name,
                facts.cohort(),
                facts.stopped()
                        ? "Stopped"
                        : facts.status() == null ? null : facts.status().inactive(),
                quotas,
                own.size() - waiters.size(),
                Math.max(facts.pending(), waiters.size()),
                waiting.capped(),
                scarce,
                largest(own.stream(), scarce),
                largest(neighbours, scarce),
                waiters.stream()
                        .filter(one -> namespace == null || namespace.equals(one.namespace))
                        .sorted(Comparator.comparing(Listed::since, Comparator.nullsLast(Comparator.naturalOrder())))
                        .limit(MOST_LISTED)
                        .map(Listed::shown)
                        .toList());
    }

    /** The resource of which most waits, beside what there is to have. */
    private static String scarcest(List<Quota> quotas, Amount waiting) {
        return quotas.stream()
                .collect(Collectors.groupingBy(
                        Quota::resource,
                        TreeMap::new,
                        Collectors.summingDouble(quota -> quota.available.doubleValue())))
                .entrySet()
                .stream()
                .max(Comparator.comparingDouble(
                        free -> waiting.get(free.getKey()).doubleValue() / (free.getValue() + 0.5)))
                .map(Map.Entry::getKey)
                .orElse(Amount.CPU);
    }

    private static List<Entry> largest(Stream<Listed> workloads, String resource) {
        return workloads
                .filter(one -> one.workload.clusterQueue() != null)
                .map(Listed::shown)
                .sorted(Comparator.comparing((Entry entry) -> entry.amount.get(resource))
                        .reversed())
                .limit(MOST_LISTED)
                .toList();
    }

    private static BigInteger capped(BigInteger figure) {
        return figure.max(BigInteger.ZERO).min(Amount.CAP);
    }
}
