package io.podledger.aggregate.admission;

import static io.podledger.kinds.kueue.KueueFamily.CLUSTER_QUEUE;
import static io.podledger.kinds.kueue.KueueFamily.COHORT;
import static io.podledger.kinds.kueue.KueueFamily.DEFAULT_QUEUE;
import static io.podledger.kinds.kueue.KueueFamily.FLAVOR;
import static io.podledger.kinds.kueue.KueueFamily.LOCAL_QUEUE;
import static io.podledger.kinds.kueue.KueueFamily.WORKLOAD;
import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.admission.FitAnswer.Queued;
import io.podledger.aggregate.admission.FitAnswer.Start;
import io.podledger.kinds.chart.Marks;
import io.podledger.kinds.kueue.FlavorFacts;
import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.kinds.kueue.LocalQueueFacts;
import io.podledger.kinds.kueue.QueueFacts;
import io.podledger.kinds.kueue.QueuedFacts;
import io.podledger.kinds.kueue.QuotaTree;
import io.podledger.kinds.workload.WorkloadFacts;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Kueue would do with the manifests that it queues, one after another. */
final class QueueCheck {
    private static final String PRIORITY_LABEL = "kueue.x-k8s.io/priority-class";

    /** Beyond so many, a workload's pods are taken to be queued together. */
    private static final int MOST_SINGLE_PODS = 1000;

    private final AdmissionContext namespace;
    private final AdmissionDefaults defaults;
    private final QuotaTree tree;

    private QueueCheck(AdmissionContext namespace, AdmissionDefaults defaults) {
        this.namespace = namespace;
        this.defaults = defaults;
        this.tree = new QuotaTree(namespace.all(CLUSTER_QUEUE), namespace.all(COHORT))
                .inUse(() -> factsOf(namespace.allNearby(WORKLOAD).stream()));
    }

    /** Of the one that fares worst. Empty if none is queued. */
    static Optional<Queued> of(
            AdmissionContext namespace, AdmissionDefaults defaults, Map<KubeObject, ManifestPlan> plans) {
        if (namespace.lacks(CLUSTER_QUEUE) && namespace.lacks(LOCAL_QUEUE)) {
            return Optional.empty();
        }
        var queues = new LinkedHashMap<KubeObject, String>();
        plans.forEach((manifest, plan) -> Marks.queueOf(manifest)
                .filter(name -> plan.sets().stream().anyMatch(set -> set.count() > 0))
                .filter(name -> !name.isEmpty()
                        || namespace.find(LOCAL_QUEUE, DEFAULT_QUEUE).isPresent())
                .ifPresent(name -> queues.put(manifest, name.isEmpty() ? DEFAULT_QUEUE : Names.coerce(name))));
        if (queues.isEmpty()) {
            return Optional.empty();
        }
        var check = new QueueCheck(namespace, defaults);
        return queues.entrySet().stream()
                .map(one -> check.judge(one.getKey(), requireNonNull(plans.get(one.getKey())), one.getValue()))
                .max(Comparator.comparing(Queued::start));
    }

    /** For an application that is in that queue already. */
    static Optional<Queued> of(AdmissionContext namespace, KubeObject live, String localQueue) {
        AdmissionDefaults defaults = AdmissionDefaults.in(namespace);
        try {
            return namespace.lacks(CLUSTER_QUEUE)
                    ? Optional.empty()
                    : Optional.of(new QueueCheck(namespace, defaults)
                            .judge(
                                    live,
                                    new ManifestPlanner(namespace, defaults, AdmissionContext.Member::quotaUse)
                                            .plan(live),
                                    Names.coerce(localQueue)));
        } catch (ProblemException unsized) {
            return Optional.empty();
        }
    }

    private Queued judge(KubeObject manifest, ManifestPlan plan, String localQueue) {
        for (GroupKind kind : List.of(LOCAL_QUEUE, CLUSTER_QUEUE, COHORT, FLAVOR)) {
            if (!namespace.follows(kind) || namespace.all(kind).stream().anyMatch(one -> one.problem() != null)) {
                return told(
                        localQueue,
                        null,
                        Start.UNKNOWN,
                        "it is queued by Kueue, whose " + kind.kind() + "s ingest cannot read");
            }
        }
        if (!(namespace.find(LOCAL_QUEUE, localQueue).map(KubeObject::facts).orElse(null)
                instanceof LocalQueueFacts local)) {
            return told(localQueue, null, Start.NEVER, "there is no LocalQueue " + localQueue);
        }
        QuotaTree.Node queue = tree.find(local.clusterQueue()).orElse(null);
        if (queue == null) {
            return told(localQueue, null, Start.NEVER, "there is no ClusterQueue " + local.clusterQueue());
        } else if (!selectsThisNamespace(queue.facts())) {
            return told(
                    localQueue,
                    queue.name,
                    Start.NEVER,
                    "ClusterQueue " + queue.name + " does not select this namespace");
        }
        List<QueuedFacts> own =
                factsOf(namespace.find(manifest.kind(), manifest.meta().name()).stream()
                        .flatMap(live -> namespace.all(WORKLOAD).stream())
                        .filter(workload -> KueueFamily.applicationOf(workload).equals(plan.application())));
        own.forEach(workload -> tree.count(workload, -1));
        var flavors = new FlavorAssigner(
                queue,
                name -> namespace
                        .find(FLAVOR, name)
                        .map(one -> one.facts() instanceof FlavorFacts facts ? facts : null));
        FlavorAssigner.Outcome outcome = flavors.assign(requestsOf(manifest, plan));
        Queued byQuota = new Queued(
                localQueue, queue.name, outcome.start(), outcome.reason(), outcome.flavors(), outcome.shortfall());
        boolean queuedAlready = own.stream().anyMatch(workload -> workload.stage() == QueuedFacts.Stage.PENDING);
        if (outcome.start() == Start.NEVER
                || own.stream().anyMatch(workload -> workload.stage() == QueuedFacts.Stage.ADMITTED)) {
            return byQuota;
        }
        return heldBack(queue, local)
                .map(why -> told(localQueue, queue.name, Start.WAITS, "it would wait: " + why))
                .or(() -> Optional.of(byQuota).filter(one -> one.start() != Start.NOW))
                .or(() -> behindOthers(manifest, plan, queue, queuedAlready)
                        .map(start -> told(
                                localQueue,
                                queue.name,
                                start,
                                (start == Start.WAITS ? "it would wait: " : "") + "ClusterQueue " + queue.name
                                        + " is strictly in order, and others wait in it")))
                .or(() -> doubt(plan, queue, outcome)
                        .map(why -> told(
                                localQueue,
                                queue.name,
                                Start.UNKNOWN,
                                "ClusterQueue " + queue.name + " has the quota, but " + why)))
                .orElse(byQuota);
    }

    /** Kueue queues a Deployment's pods singly, and a job's together, whatever its stages. */
    private List<FlavorAssigner.Request> requestsOf(KubeObject manifest, ManifestPlan plan) {
        boolean singly =
                manifest.facts() instanceof WorkloadFacts && !manifest.kind().equals(GroupKind.STATEFUL_SET);
        return plan.sets().stream()
                .filter(set -> set.count() > 0)
                .flatMap(set -> singly && set.count() <= MOST_SINGLE_PODS
                        ? Collections.nCopies(
                                (int) set.count(),
                                new FlavorAssigner.Request(
                                        defaults.queued(set.spec()), set.spec().placement()))
                                .stream()
                        : Stream.of(new FlavorAssigner.Request(
                                defaults.queued(set.spec()).times(set.count()),
                                set.spec().placement())))
                .toList();
    }

    private boolean selectsThisNamespace(QueueFacts queue) {
        var labels = new HashMap<>(namespace
                .find(GroupKind.NAMESPACE, namespace.name())
                .map(own -> own.meta().labels())
                .orElse(Map.of()));
        labels.put("kubernetes.io/metadata.name", namespace.name());
        return !queue.closed() && queue.namespaces().stream().allMatch(term -> term.isMetBy(labels.get(term.key())));
    }

    private Optional<String> heldBack(QuotaTree.Node queue, LocalQueueFacts local) {
        if (local.stopped() || queue.facts().stopped()) {
            return Optional.of(
                    local.stopped() ? "its LocalQueue is stopped" : "ClusterQueue " + queue.name + " is stopped");
        }
        return Optional.ofNullable(queue.facts().status())
                .map(QueueFacts.Status::inactive)
                .map(reason -> "ClusterQueue " + queue.name + " is not active: " + reason);
    }

    /** One that has a priority, or a place already, may be ahead of them. */
    private static Optional<Start> behindOthers(
            KubeObject manifest, ManifestPlan plan, QuotaTree.Node queue, boolean queuedAlready) {
        boolean mayBeAhead = queuedAlready
                || manifest.meta().label(PRIORITY_LABEL).isPresent()
                || plan.sets().stream().anyMatch(set -> set.spec().priorityClassName() != null);
        return Optional.of(mayBeAhead ? Start.UNKNOWN : Start.WAITS)
                .filter(start -> queue.facts().strict() && queue.facts().pending() > (queuedAlready ? 1 : 0));
    }

    private Optional<String> doubt(ManifestPlan plan, QuotaTree.Node queue, FlavorAssigner.Outcome outcome) {
        List<FlavorFacts> flavors = outcome.flavors().stream()
                .flatMap(name -> namespace.find(FLAVOR, name).stream())
                .flatMap(one -> one.facts() instanceof FlavorFacts facts ? Stream.of(facts) : Stream.empty())
                .toList();
        if (queue.facts().checked()) {
            return Optional.of("its admission checks must pass too");
        } else if (flavors.stream().anyMatch(FlavorFacts::topological)) {
            return Optional.of("Kueue must find nodes in one topology too");
        } else if (plan.sets().stream()
                .anyMatch(set -> !set.spec().allExtras().deviceTemplates().isEmpty())) {
            return Optional.of("Kueue's settings decide what its claims to devices count as");
        } else if (plan.executors() != null
                && flavors.stream().anyMatch(flavor -> !flavor.nodeLabels().isEmpty())) {
            return Optional.of("which nodes Spark's pods select is not read");
        }
        // Kueue keeps room for the head of a strict queue, so that borrowers do not starve it.
        return tree.queues().stream()
                .filter(other -> outcome.borrows()
                        && !other.equals(queue)
                        && other.root().equals(queue.root())
                        && other.facts().strict()
                        && other.facts().pending() > 0)
                .findFirst()
                .map(other -> "it must borrow, and a strict queue of its cohort waits for room");
    }

    private static Queued told(String localQueue, @Nullable String clusterQueue, Start start, String reason) {
        return new Queued(
                localQueue,
                clusterQueue,
                start,
                start == Start.NEVER ? "it can never start: " + reason : reason,
                List.of(),
                Amount.NONE);
    }

    private static List<QueuedFacts> factsOf(Stream<KubeObject> workloads) {
        return workloads
                .flatMap(one ->
                        one.facts() instanceof QueuedFacts facts ? Stream.of(facts) : Stream.<QueuedFacts>empty())
                .toList();
    }
}
