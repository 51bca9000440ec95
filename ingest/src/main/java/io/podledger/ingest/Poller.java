package io.podledger.ingest;

import io.podledger.kinds.autoscaler.NamespaceObjects;
import io.podledger.kinds.autoscaler.ScaleTarget;
import io.podledger.kinds.autoscaler.Workloads;
import io.podledger.kinds.metrics.PodSamples;
import io.podledger.kinds.metrics.PodUsage;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the records of one poll. It follows no target from one to the next, so there is nothing to start or stop. */
public final class Poller {
    /** Keeps a record far below a broker's default limit. */
    private static final int BATCH_CONTAINERS = 500;

    /** Beyond this many namespaces, one list of the whole cluster is cheaper. */
    private static final int MOST_LISTS = 20;

    private final String cluster;
    private final Mirror mirror;
    private final MetricsSource source;
    private final @Nullable List<String> watched;
    private final Sampling.Mode mode;
    private final VpaCheckpoints seeds;
    private final UseMeans means;

    public Poller(
            String cluster, Mirror mirror, MetricsSource source, @Nullable List<String> watched, Sampling.Mode mode) {
        this.cluster = cluster;
        this.mirror = mirror;
        this.source = source;
        this.watched = watched;
        this.mode = mode;
        this.seeds = new VpaCheckpoints(cluster, mirror);
        this.means = new UseMeans(mirror);
    }

    /** Hands the means of the hour so far to the log. */
    public void flush() {
        means.flush();
    }

    /** Passes on the batches and then the record that ends the poll; or nothing, while pods are being listed. */
    public void poll(Consumer<Sampling> send) {
        Instant now = mirror.now();
        // During a list the mirror has only some of the pods, and their sum would pass for the whole.
        long listings = mirror.podListings();
        if (listings < 0) {
            return;
        }
        if (mode != Sampling.Mode.OFF) {
            seeds.sendIfDue(source, watched, now, send);
        }
        Map<String, List<ScaleTarget>> targets = mode == Sampling.Mode.AUTOSCALED ? targets() : Map.of();
        var found = new TreeMap<String, Map<AppRef, List<PodSample>>>();
        var sampled = new ArrayList<UseMeans.Sampled>();
        Sampling.State state = mode == Sampling.Mode.OFF
                ? Sampling.State.OFF
                : read(targets.keySet(), usage -> {
                    NamespaceObjects objects = mirror.in(usage.namespace());
                    KubeObject object = objects.find(GroupKind.POD, usage.name());
                    if (object != null
                            && object.facts() instanceof PodFacts pod
                            && isOf(usage, object.meta(), pod, now)
                            && (mode == Sampling.Mode.ALL
                                    || targets.getOrDefault(usage.namespace(), List.of()).stream()
                                            .anyMatch(target -> target.selects(object.meta(), objects)))) {
                        PodSample sample = PodSamples.of(object.meta(), pod, usage);
                        sampled.add(new UseMeans.Sampled(usage.namespace(), sample, pod.startTime()));
                        found.computeIfAbsent(usage.namespace(), name -> new LinkedHashMap<>())
                                .computeIfAbsent(
                                        Workloads.of(object.meta(), pod.spec(), objects), name -> new ArrayList<>())
                                .add(sample);
                    }
                });
        if (listings != mirror.podListings()) {
            return;
        }
        means.add(sampled, now);
        long pods = 0;
        if (state != Sampling.State.UNREACHABLE) {
            for (var namespace : found.entrySet()) {
                pods += send(namespace.getKey(), namespace.getValue(), now, send);
            }
        }
        send.accept(new Sampling.Poll(cluster, now, mode, state, pods));
    }

    private Sampling.State read(Set<String> autoscaled, Consumer<PodUsage> each) {
        Collection<String> namespaces =
                mode == Sampling.Mode.AUTOSCALED && (watched != null || autoscaled.size() <= MOST_LISTS)
                        ? autoscaled
                        : watched;
        return namespaces == null
                ? source.read(null, each)
                : namespaces.stream()
                        .map(namespace -> source.read(namespace, each))
                        .max(Comparator.naturalOrder())
                        .orElse(Sampling.State.LIVE);
    }

    /** The metrics API goes by name, so it may still describe the name's last pod. */
    private static boolean isOf(PodUsage usage, Meta meta, PodFacts pod, Instant now) {
        Instant created = meta.creationTimestamp();
        return !pod.hasEnded()
                && !usage.containers().isEmpty()
                && usage.containers().size() <= BATCH_CONTAINERS
                && Sampling.Batch.isCredible(usage.timestamp(), now)
                && (created == null || !usage.timestamp().isBefore(created));
    }

    private Map<String, List<ScaleTarget>> targets() {
        var targets = new TreeMap<String, List<ScaleTarget>>();
        for (GroupKind kind : List.of(GroupKind.HPA, GroupKind.VPA)) {
            for (KubeObject autoscaler : mirror.all(kind)) {
                String namespace = autoscaler.meta().namespace();
                ScaleTarget.of(autoscaler, mirror.in(namespace))
                        .ifPresent(targets.computeIfAbsent(namespace, name -> new ArrayList<>())::add);
            }
        }
        return targets;
    }

    private int send(String namespace, Map<AppRef, List<PodSample>> workloads, Instant now, Consumer<Sampling> send) {
        int total = workloads.values().stream().mapToInt(List::size).sum();
        workloads.forEach((workload, pods) -> {
            int step = BATCH_CONTAINERS
                    / pods.stream()
                            .mapToInt(pod -> pod.containers().size())
                            .max()
                            .orElseThrow();
            for (int from = 0; from < pods.size(); from += step) {
                send.accept(new Sampling.Batch(
                        cluster,
                        namespace,
                        now,
                        workload,
                        pods.size(),
                        total,
                        pods.subList(from, Math.min(pods.size(), from + step))));
            }
        });
        return total;
    }
}
