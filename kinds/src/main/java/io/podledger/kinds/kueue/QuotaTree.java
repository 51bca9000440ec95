package io.podledger.kinds.kueue;

import static java.math.BigInteger.ZERO;
import static java.util.Objects.requireNonNull;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.KubeObject;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * ClusterQueues in their cohorts. Each passes up what it lends and what it uses beyond the part that it keeps, so what one can
 * have is that part's rest, and what its cohort has left within its limit on borrowing.
 */
public final class QuotaTree {

    /** One resource of one flavor. The key is an amount's. */
    public record Slot(String flavor, String key) {}

    /** A ClusterQueue, or a cohort. */
    public static final class Node {
        public final String name;
        private final Map<Slot, BigInteger> nominal = new LinkedHashMap<>();
        private final Map<Slot, BigInteger> borrowingLimit = new HashMap<>();
        private final Map<Slot, BigInteger> lendingLimit = new HashMap<>();

        /** With what its children lend. */
        private final Map<Slot, BigInteger> quota = new HashMap<>();

        private final Map<Slot, BigInteger> used = new HashMap<>();
        private final List<Node> children = new ArrayList<>();
        private @Nullable Node parent;
        private @Nullable QueueFacts facts;

        private Node(String name) {
            this.name = name;
        }

        /** For a ClusterQueue. */
        public QueueFacts facts() {
            return requireNonNull(facts);
        }

        /** In the order of its spec. */
        public List<Slot> slots() {
            return List.copyOf(nominal.keySet());
        }

        public BigInteger nominal(Slot slot) {
            return nominal.getOrDefault(slot, ZERO);
        }

        public BigInteger used(Slot slot) {
            return used.getOrDefault(slot, ZERO);
        }

        /** What more it can have now, borrowing if it may. Negative where a quota was cut under what is in use. */
        public BigInteger available(Slot slot) {
            if (parent == null) {
                return quota(slot).subtract(used(slot));
            }
            BigInteger limit = borrowingLimit.get(slot);
            BigInteger shared = parent.available(slot);
            return kept(slot)
                    .subtract(used(slot))
                    .max(ZERO)
                    .add(
                            limit == null
                                    ? shared
                                    : shared.min(lent(slot).add(limit).subtract(usedOfShared(slot))));
        }

        /** What it could have if nobody used anything. */
        public BigInteger most(Slot slot) {
            BigInteger limit = borrowingLimit.get(slot);
            BigInteger all = parent == null ? quota(slot) : kept(slot).add(parent.most(slot));
            return limit == null ? all : all.min(quota(slot).add(limit));
        }

        /** How many cohorts up it must go for so much more. */
        public int borrowingDepth(Slot slot, BigInteger more) {
            return parent == null || used(slot).add(more).compareTo(quota(slot)) <= 0
                    ? 0
                    : 1
                            + parent.borrowingDepth(
                                    slot,
                                    used(slot).add(more).subtract(kept(slot)).subtract(usedOfShared(slot)));
        }

        /** A negative amount gives back. */
        public void use(Slot slot, BigInteger more) {
            BigInteger before = usedOfShared(slot);
            used.put(slot, used(slot).add(more).max(ZERO));
            if (parent != null) {
                parent.use(slot, usedOfShared(slot).subtract(before));
            }
        }

        /** The top of its cohorts, or itself. */
        public Node root() {
            return parent == null ? this : parent.root();
        }

        private BigInteger quota(Slot slot) {
            return quota.computeIfAbsent(
                    slot,
                    same -> children.stream().map(child -> child.lent(slot)).reduce(nominal(slot), BigInteger::add));
        }

        private BigInteger lent(Slot slot) {
            return quota(slot).min(lendingLimit.getOrDefault(slot, quota(slot)));
        }

        private BigInteger kept(Slot slot) {
            return quota(slot).subtract(lent(slot));
        }

        private BigInteger usedOfShared(Slot slot) {
            return used(slot).subtract(kept(slot)).max(ZERO);
        }
    }

    private final Map<String, Node> queues = new TreeMap<>();
    private final Map<String, Node> cohorts = new HashMap<>();

    /** With no use yet. A cohort need have no object. */
    public QuotaTree(List<KubeObject> clusterQueues, List<KubeObject> cohortObjects) {
        cohortObjects.forEach(cohort -> describe(cohorts, cohort));
        clusterQueues.forEach(queue -> describe(queues, queue));
    }

    /** Adds what Kueue says is in use. A ClusterQueue of which it says nothing has what those Workloads have reserved. */
    public QuotaTree inUse(Supplier<List<QueuedFacts>> workloads) {
        queues().forEach(queue -> Optional.ofNullable(queue.facts().status())
                .ifPresent(status ->
                        status.reserved().forEach((flavor, used) -> use(queue, flavor, KueueFamily.amountOf(used)))));
        if (queues().stream().anyMatch(queue -> queue.facts().status() == null)) {
            workloads.get().stream()
                    .filter(workload -> find(workload.clusterQueue())
                            .filter(queue -> queue.facts().status() == null)
                            .isPresent())
                    .forEach(workload -> count(workload, 1));
        }
        return this;
    }

    /** Adds what a Workload has reserved, or with -1 takes it off. */
    public void count(QueuedFacts workload, int sign) {
        find(workload.clusterQueue())
                .ifPresent(
                        queue -> workload.reserved().forEach((flavor, used) -> use(queue, flavor, used.times(sign))));
    }

    public Optional<Node> find(@Nullable String clusterQueue) {
        return Optional.ofNullable(clusterQueue).map(queues::get);
    }

    /** By name. */
    public List<Node> queues() {
        return List.copyOf(queues.values());
    }

    private static void use(Node queue, String flavor, Amount amount) {
        amount.asMap().forEach((key, value) -> queue.use(new Slot(flavor, key), value));
    }

    private void describe(Map<String, Node> nodes, KubeObject object) {
        if (object.facts() instanceof QueueFacts facts) {
            Node node = nodes.computeIfAbsent(object.meta().name(), Node::new);
            node.facts = facts;
            for (QueueFacts.ResourceGroup group : facts.groups()) {
                group.flavors().forEach(flavor -> group.resources().forEach(resource -> limit(node, flavor, resource)));
            }
            Node parent = facts.cohort() == null ? null : cohorts.computeIfAbsent(facts.cohort(), Node::new);
            // Kueue admits nothing to a circle of cohorts, and says so in its queues' statuses.
            if (parent != null && !parent.root().equals(node)) {
                node.parent = parent;
                parent.children.add(node);
            }
        }
    }

    private static void limit(Node node, QueueFacts.FlavorQuota flavor, String resource) {
        var slot = new Slot(flavor.name(), KueueFamily.keyOf(resource));
        node.nominal.put(slot, KueueFamily.valueOf(resource, flavor.nominal().getOrDefault(resource, Quantity.ZERO)));
        Optional.ofNullable(flavor.borrowingLimit().get(resource))
                .ifPresent(limit -> node.borrowingLimit.put(slot, KueueFamily.valueOf(resource, limit)));
        Optional.ofNullable(flavor.lendingLimit().get(resource))
                .ifPresent(limit -> node.lendingLimit.put(slot, KueueFamily.valueOf(resource, limit)));
    }
}
