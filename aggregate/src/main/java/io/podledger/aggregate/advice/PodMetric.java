package io.podledger.aggregate.advice;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.amount.Quantity;
import io.podledger.model.amount.Sums;
import io.podledger.model.event.PodSample;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import io.podledger.model.quota.PodDefaults;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pod, as an HPA sees it for one resource.
 *
 * @param value the sum of its containers' samples, each rounded up
 * @param request absent if a container has none
 */
public record PodMetric(
        String name,
        State state,
        @Nullable Long value,
        @Nullable Long request,
        @Nullable Instant timestamp,
        @Nullable Long windowMillis) {
    private static final Duration CPU_INITIALISATION = Duration.ofMinutes(5);
    private static final Duration INITIAL_READINESS = Duration.ofSeconds(30);

    public enum State {
        READY,
        UNREADY,
        MISSING,
        /** It has failed, or is being deleted. */
        IGNORED
    }

    /** For one container, or with none for the whole pod. */
    public static PodMetric of(
            Meta meta,
            PodFacts pod,
            @Nullable PodSample sample,
            ScaledResource resource,
            @Nullable String container,
            Instant now) {
        Long value = sample == null
                ? null
                : PodSample.sum(
                        sample.containers().stream()
                                .filter(part -> container == null || part.name().equals(container))
                                .toList(),
                        resource::usedBy);
        PodSample used = value == null ? null : sample;
        State state;
        if (meta.deletionTimestamp() != null || pod.phase().equals("Failed")) {
            state = State.IGNORED;
        } else if (pod.phase().equals("Pending")) {
            state = State.UNREADY;
        } else if (used == null) {
            state = State.MISSING;
        } else {
            state = resource == ScaledResource.CPU && isWarmingUp(pod, used, now) ? State.UNREADY : State.READY;
        }
        return new PodMetric(
                meta.name(),
                state,
                value,
                request(PodDefaults.apply(pod.spec()), resource, container),
                used == null ? null : used.timestamp(),
                used == null ? null : used.windowMillis());
    }

    private static boolean isWarmingUp(PodFacts pod, PodSample sample, Instant now) {
        PodFacts.Ready ready = pod.ready();
        Instant start = pod.startTime();
        if (ready == null || start == null) {
            return true;
        }
        Instant changed = requireNonNullElse(ready.since(), Instant.EPOCH);
        boolean notReady = ready.status().equals("False");
        return start.plus(CPU_INITIALISATION).isAfter(now)
                ? notReady || sample.timestamp().isBefore(changed.plusMillis(sample.windowMillis()))
                : notReady && start.plus(INITIAL_READINESS).isAfter(changed);
    }

    private static @Nullable Long request(PodSpec spec, ScaledResource resource, @Nullable String only) {
        Resources podLevel = spec.resources();
        if (only == null && podLevel != null && podLevel.requests().containsKey(resource.toString())) {
            return Sums.plus(resource.of(podLevel.requests()), resource.of(spec.overhead()));
        }
        List<Map<String, Quantity>> requests = Stream.concat(
                        spec.containers().stream(),
                        spec.initContainers().stream().filter(Container::restartable))
                .filter(container -> only == null || container.name().equals(only))
                .map(container -> container.resources().requests())
                .toList();
        return requests.isEmpty() || !requests.stream().allMatch(set -> set.containsKey(resource.toString()))
                ? null
                : Long.valueOf(requests.stream().mapToLong(resource::of).reduce(0, Sums::plus));
    }
}
