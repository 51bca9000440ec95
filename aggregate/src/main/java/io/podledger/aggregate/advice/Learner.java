package io.podledger.aggregate.advice;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Store;
import io.podledger.kinds.autoscaler.NamespaceObjects;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.autoscaler.Workloads;
import io.podledger.kinds.spark.SparkFamily;
import io.podledger.kinds.spark.SparkSize;
import io.podledger.kinds.spi.Attribution;
import io.podledger.model.AppRef;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import io.podledger.model.ProblemException;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.output.Checkpoint;
import io.podledger.model.quota.PodDefaults;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Teaches one workload from its pods' samples and OOM kills. */
final class Learner {
    /** Tenants choose the names, so there must be a bound. The one untouched for longest makes room. */
    private static final int MAX_CONTAINERS = 32;

    private static final int RECENT_RUNS = 64;

    private final Store store;
    private final NamespaceKey namespace;
    private final WorkloadEntry before;
    private final Map<String, WorkloadEntry.Line> lines;

    Learner(Store store, NamespaceKey namespace, AppRef workload) {
        this.store = store;
        this.namespace = namespace;
        this.before =
                requireNonNullElse(store.get(SampleKeys.workload(namespace, workload)), WorkloadEntry.empty(workload));
        this.lines = new TreeMap<>(before.containers());
    }

    /** Returns the workload as it is stored now. */
    WorkloadEntry learn(Sampling.Batch batch, NamespaceObjects objects) {
        batch.pods().forEach(pod -> learn(pod, batch.polledAt()));
        List<String> newRuns = batch.pods().stream()
                .map(pod -> pod.sparkRun() == null && Workloads.isPool(before.workload())
                        ? pod.application().name()
                        : pod.sparkRun())
                .filter(run -> run != null && !before.recentRuns().contains(run))
                .distinct()
                .toList();
        List<String> recentRuns = Stream.concat(newRuns.stream(), before.recentRuns().stream())
                .limit(RECENT_RUNS)
                .toList();
        long earlier = batch.polledAt().equals(before.polledAt()) ? before.podsPolled() : 0;
        return save(new WorkloadEntry(
                before.workload(),
                batch.polledAt(),
                earlier + batch.pods().size(),
                lines,
                before.runs() + newRuns.size(),
                recentRuns,
                shapes(
                        Workloads.isPool(before.workload()) && !batch.pods().isEmpty()
                                ? batch.pods().get(0).application()
                                : before.workload(),
                        objects)));
    }

    void learnOomKills(Meta meta, PodFacts pod, Instant observedAt) {
        Key<PodTrack> key =
                SampleKeys.pods(namespace, Attribution.of(meta, pod.spec())).key(meta.name());
        PodTrack track = track(key, meta.uid(), observedAt);
        var instances = new TreeMap<>(track.containers());
        Map<String, String> advised = Workloads.advisedContainers(meta, pod.spec());
        for (Container container : PodDefaults.apply(pod.spec()).containers()) {
            Instant killed = pod.oomKills().get(container.name());
            String name = advised.get(container.name());
            // A pod shows its last kill for as long as it lives, so one that is seen first may be months old.
            if (killed != null
                    && name != null
                    && killed.isAfter(observedAt.minus(SampleAggregator.OOM_NEWS))
                    && killed.isBefore(observedAt.plus(PodSample.LIFETIME))) {
                WorkloadEntry.Line line = lines.getOrDefault(name, WorkloadEntry.Line.NEW);
                ContainerState.Learning after = new ContainerState.Learning(
                                instances.getOrDefault(name, ContainerState.NEW), line.learned())
                        .oomKill(
                                pod.evictedAt()
                                        .getOrDefault(
                                                container.name(),
                                                ScaledResource.MEMORY.of(
                                                        container.resources().requests())),
                                killed);
                instances.put(name, after.instance());
                lines.put(name, new WorkloadEntry.Line(after.learned(), line.round(), observedAt));
            }
        }
        if (!instances.equals(track.containers())) {
            store.put(key, new PodTrack(meta.uid(), track.polledAt(), track.sample(), instances));
            save(before.with(lines));
        }
    }

    /** It takes the place of a history that began later, since it covers that time too. */
    void takeOver(Sampling.Seed seed) {
        WorkloadEntry.Line line = lines.getOrDefault(seed.container(), WorkloadEntry.Line.NEW);
        AggregateContainerState theirs =
                AggregateContainerState.of(Json.MAPPER.convertValue(seed.checkpoint(), Checkpoint.class));
        Instant ours = line.learned().firstSample();
        if (theirs.firstSample() != null
                && theirs.lastSample() != null
                && (ours == null || theirs.firstSample().isBefore(ours.minus(PodSample.LIFETIME)))) {
            lines.put(seed.container(), new WorkloadEntry.Line(theirs, line.round(), seed.polledAt()));
            save(before.with(lines));
        }
    }

    private void learn(PodSample pod, Instant polledAt) {
        Key<PodTrack> key = SampleKeys.pods(namespace, pod.application()).key(pod.name());
        var instances = new TreeMap<>(track(key, pod.uid(), polledAt).containers());
        for (PodSample.Part container : pod.containers()) {
            String name = container.advisedAs();
            Long millicores = ScaledResource.CPU.usedBy(container);
            Long bytes = container.bytes();
            if (name != null && millicores != null && bytes != null) {
                WorkloadEntry.Line line = lines.getOrDefault(name, WorkloadEntry.Line.NEW);
                ContainerState.Learning after = new ContainerState.Learning(
                                instances.getOrDefault(name, ContainerState.NEW), line.learned())
                        .cpu(millicores, pod.timestamp())
                        .memory(bytes, pod.timestamp());
                instances.put(name, after.instance());
                lines.put(
                        name,
                        new WorkloadEntry.Line(
                                after.learned(), line.round().with(polledAt, container, after.instance()), polledAt));
            }
        }
        store.put(key, new PodTrack(pod.uid(), polledAt, pod, instances));
    }

    private PodTrack track(Key<PodTrack> key, String uid, Instant now) {
        PodTrack stored = store.get(key);
        return stored != null && stored.uid().equals(uid) ? stored : new PodTrack(uid, now, null, Map.of());
    }

    private Map<String, SparkSize.Shape> shapes(AppRef described, NamespaceObjects objects) {
        try {
            return Optional.of(described)
                    .filter(Workloads::isSpark)
                    .flatMap(objects::find)
                    .flatMap(SparkFamily::sizeOf)
                    .map(SparkSize::shapes)
                    .orElse(before.shapes());
        } catch (ProblemException e) {
            // The pods that run are from before the edit that broke it.
            return before.shapes();
        }
    }

    private WorkloadEntry save(WorkloadEntry entry) {
        while (lines.size() > MAX_CONTAINERS) {
            lines.remove(Collections.min(
                            lines.entrySet(),
                            Map.Entry.comparingByValue(Comparator.comparing(WorkloadEntry.Line::touchedAt)))
                    .getKey());
        }
        store.put(SampleKeys.workload(namespace, entry.workload()), entry);
        return entry;
    }
}
