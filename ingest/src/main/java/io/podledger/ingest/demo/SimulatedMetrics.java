package io.podledger.ingest.demo;

import io.podledger.ingest.MetricsSource;
import io.podledger.ingest.Mirror;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.metrics.PodUsage;
import io.podledger.model.GroupKind;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stands in for a metrics server: each workload uses its own share of what it requests, and wavers around that. */
final class SimulatedMetrics implements MetricsSource {
    private final Mirror mirror;
    private Instant lastRead = Instant.MAX;

    SimulatedMetrics(Mirror mirror) {
        this.mirror = mirror;
    }

    @Override
    public Sampling.State read(@Nullable String namespace, Consumer<PodUsage> each) {
        Instant now = mirror.now();
        // The demo polls its past only now and then, so there a sample is the mean of hours.
        long window = lastRead.isBefore(now.minus(PodSample.LIFETIME))
                ? Duration.between(lastRead, now).toMillis()
                : 15_000;
        lastRead = now;
        for (KubeObject object : mirror.all(GroupKind.POD)) {
            Meta meta = object.meta();
            if (object.facts() instanceof PodFacts pod
                    && pod.phase().equals("Running")
                    && (namespace == null || namespace.equals(meta.namespace()))) {
                var habit = new SplittableRandom(meta.name().split("-", -1)[0].hashCode());
                var moment = new SplittableRandom(meta.uid().hashCode() + now.getEpochSecond());
                double cpu = habit.nextDouble(0.15, 0.95) * moment.nextDouble(0.8, 1.2);
                double memory = habit.nextDouble(0.3, 0.9) * moment.nextDouble(0.95, 1.05);
                each.accept(new PodUsage(
                        meta.namespace(),
                        meta.name(),
                        now,
                        window,
                        pod.spec().containers().stream()
                                .map(container -> new PodUsage.OfContainer(
                                        container.name(),
                                        (long) (cpu
                                                * 1e6
                                                * (double) ScaledResource.CPU.of(
                                                        container.resources().requests())),
                                        (long) (memory
                                                * (double) ScaledResource.MEMORY.of(
                                                        container.resources().requests()))))
                                .toList()));
            }
        }
        return Sampling.State.LIVE;
    }
}
