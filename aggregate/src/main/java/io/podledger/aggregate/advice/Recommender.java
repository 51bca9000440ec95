package io.podledger.aggregate.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.StoreReader;
import io.podledger.kinds.autoscaler.NamespaceObjects;
import io.podledger.kinds.autoscaler.ScaleTarget;
import io.podledger.kinds.autoscaler.Vpa;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.kinds.autoscaler.Workloads;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.PodSample;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.output.Checkpoint;
import io.podledger.model.output.Estimate;
import io.podledger.model.output.Recommendation;
import io.podledger.model.output.Scale;
import io.podledger.model.output.SparkAdvice;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns what has been learned of one workload into its recommendation. */
public final class Recommender {
    /** More than anyone would point at one workload. It keeps the record within what Kafka takes. */
    private static final int MAX_VPAS = 4;

    private final NamespaceKey namespace;
    private final WorkloadEntry entry;
    private final NamespaceObjects objects;
    private final boolean running;
    private final Map<String, WorkloadEntry.Line> containers = new TreeMap<>();

    Recommender(NamespaceKey namespace, WorkloadEntry entry, StoredObjects objects, Instant now) {
        this.namespace = namespace;
        this.entry = entry;
        this.objects = objects;
        this.running = entry.polledAt().plus(PodSample.LIFETIME).isAfter(now);
        Optional<KubeObject> object = objects.find(entry.workload());
        Set<String> planned =
                object.stream().flatMap(Workloads::templateContainers).collect(Collectors.toSet());
        Instant created = objects.createdAt().orElse(Instant.MIN);
        entry.containers().forEach((name, line) -> {
            // One that is neither in the template nor in a pod was renamed or removed. Spark's come back with each run.
            boolean inPods = line.round().polledAt().equals(entry.polledAt()) && (running || object.isPresent());
            if (line.learned().samples() > 0
                    && !line.touchedAt().isBefore(created)
                    && (inPods
                            || planned.contains(name)
                            || Workloads.isSpark(entry.workload())
                            || Workloads.isPool(entry.workload()))) {
                containers.put(name, line);
            }
        });
    }

    public static Recommender of(
            StoreReader samples, NamespaceKey namespace, AppRef workload, StoredObjects objects, Instant now) {
        return new Recommender(
                namespace,
                requireNonNullElse(
                        samples.get(SampleKeys.workload(namespace, workload)), WorkloadEntry.empty(workload)),
                objects,
                now);
    }

    /**
     * Empty if there is nothing to say, and no VPA waiting to hear that. A VPA is told nothing while the ledger might
     * merely not have its target.
     */
    Optional<Recommendation> recommendation(Map<String, List<Vpa>> byTargetName, boolean targetIsFollowed) {
        AppRef workload = entry.workload();
        List<Vpa> vpas = byTargetName.getOrDefault(workload.name(), List.of()).stream()
                .filter(vpa -> vpa.spec().target().equals(workload))
                .toList();
        boolean isSpark = Workloads.isSpark(workload);
        Vpa applied = vpas.isEmpty() || isSpark ? null : vpas.get(0);
        Map<String, Estimate> estimates = estimates(applied == null ? null : applied.spec());
        var targets = new TreeMap<String, Amount>();
        estimates.forEach((name, estimate) -> targets.put(name, estimate.target()));
        SparkAdvice spark = isSpark && !targets.isEmpty()
                ? SparkEdits.of(workload.groupKind(), entry.runs(), targets, entry.shapes())
                : null;
        List<Recommendation.Advice> advice = estimates.entrySet().stream()
                .map(one -> advice(
                        one.getKey(),
                        one.getValue(),
                        spark == null
                                ? one.getValue().target()
                                : SparkEdits.requests(
                                        spark, one.getKey(), entry.shapes().get(one.getKey()))))
                .toList();
        List<Recommendation.ForVpa> writeback = vpas.stream()
                .filter(vpa -> vpa.spec().namesUs() && targetIsFollowed)
                .limit(MAX_VPAS)
                .map(this::forVpa)
                .toList();
        Amount saving = advice.stream().map(Recommendation.Advice::saving).reduce(Amount.NONE, Amount::plus);
        return advice.isEmpty() && writeback.isEmpty()
                ? Optional.empty()
                : Optional.of(new Recommendation(
                        namespace.cluster(),
                        namespace.namespace(),
                        workload.group(),
                        workload.kind(),
                        workload.name(),
                        applied == null ? null : applied.meta().name(),
                        advice,
                        bounded(saving),
                        spark,
                        writeback));
    }

    /** How many have been sampled, of a Spark application or of a generated name. */
    public long runs() {
        return entry.runs();
    }

    /** By container, under that VPA's policies. */
    public Map<String, Estimate> estimates(@Nullable VpaFacts vpa) {
        var estimates = new TreeMap<String, Estimate>();
        Function<String, VpaFacts.Policy> policy = name ->
                Optional.ofNullable(vpa).flatMap(spec -> spec.policyOf(name)).orElse(VpaFacts.Policy.DEFAULT);
        List<String> names = containers.keySet().stream()
                .filter(name -> !policy.apply(name).isOff())
                .toList();
        int sharingAPod = Workloads.isSpark(entry.workload()) ? 1 : names.size();
        names.forEach(name -> estimates.put(name, Estimator.of(line(name).learned(), sharingAPod, policy.apply(name))));
        return estimates;
    }

    private Recommendation.ForVpa forVpa(Vpa vpa) {
        String unsupported = ScaleTarget.find(entry.workload(), objects).unsupported();
        Map<String, Estimate> estimates = unsupported == null ? estimates(vpa.spec()) : Map.of();
        var checkpoints = new TreeMap<String, Checkpoint>();
        if (unsupported == null) {
            containers.forEach((name, line) -> checkpoints.put(
                    name,
                    line.learned()
                            .toCheckpoint(
                                    running ? line.round().openPeaks() : Histogram.empty(Histogram.Scale.BYTES))));
        }
        Scale scale = objects.find(entry.workload())
                .map(object -> Kinds.contributionOf(object).definition())
                .map(Definition::scale)
                .orElse(null);
        boolean noPods = unsupported != null || (scale != null && scale.replicas() == 0 && !running);
        return new Recommendation.ForVpa(
                vpa.meta().name(),
                vpa.meta().uid(),
                vpa.meta().generation(),
                unsupported,
                noPods,
                estimates,
                checkpoints);
    }

    private Recommendation.Advice advice(String name, Estimate estimate, Amount wouldRequest) {
        AggregateContainerState learned = line(name).learned();
        WorkloadEntry.Round round = line(name).round();
        // Executors come and go within a run, so the last poll says little.
        long pods = Workloads.isSpark(entry.workload()) ? round.usualPods() : round.pods();
        Amount saving = round.requests()
                .times(pods)
                .dividedUp(Math.max(1, round.pods()))
                .only(key -> wouldRequest.get(key).signum() > 0)
                .minus(wouldRequest.times(pods));
        var evidence = new Recommendation.Evidence(
                learned.samples(),
                requireNonNull(learned.firstSample()),
                requireNonNull(learned.lastSample()),
                BigDecimal.valueOf(learned.confidence()).setScale(3, RoundingMode.DOWN),
                learned.oomKills());
        return new Recommendation.Advice(
                name,
                pods,
                round.requests().dividedUp(Math.max(1, round.pods())),
                estimate.target(),
                estimate.lowerBound(),
                estimate.upperBound(),
                estimate.uncappedTarget(),
                bounded(saving),
                evidence);
    }

    private WorkloadEntry.Line line(String container) {
        return requireNonNull(containers.get(container));
    }

    private static Amount bounded(Amount signed) {
        return signed.capped().times(-1).capped().times(-1);
    }
}
