package io.podledger.model.quota;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What ResourceQuota charges for a live pod, with each step of the sum. Sums are exact and rounded once, at the end.
 *
 * @param spec as charged: defaulted, and with resizes in progress taken into account
 * @param steady the app containers and the sidecars together
 * @param startup the most that an init container needs, together with the sidecars listed before it
 * @param podLevel replaces the larger of the two above, for the resources that it names
 */
public record PodCharge(PodSpec spec, Resources steady, Resources startup, Resources podLevel) {
    private static final long MAX_GRACE_SECONDS = Duration.ofDays(36_500).toSeconds();

    /** For a pod that is yet to be created. */
    public static PodCharge of(PodSpec written) {
        return asStored(PodDefaults.apply(written));
    }

    public static PodCharge of(PodFacts pod) {
        PodSpec spec = PodDefaults.apply(pod.spec());
        return asStored(spec.with(
                spec.containers().stream()
                        .map(container -> resized(container, pod))
                        .toList(),
                spec.initContainers().stream()
                        .map(init -> init.restartable() ? resized(init, pod) : init)
                        .toList(),
                spec.resources()));
    }

    /** The last instant at which a pod stuck in deletion is charged. No watch event marks it. */
    public static @Nullable Instant releasedAfter(Meta pod) {
        Instant deletion = pod.deletionTimestamp();
        return deletion == null || pod.deletionGracePeriodSeconds() == null ? null : deletion.plusSeconds(grace(pod));
    }

    private static long grace(Meta pod) {
        return Math.max(0, Math.min(requireNonNullElse(pod.deletionGracePeriodSeconds(), 0L), MAX_GRACE_SECONDS));
    }

    public static Resources ofContainers(PodSpec spec) {
        PodCharge charge = asStored(spec);
        return charge.steady.max(charge.startup);
    }

    /** Overhead always adds to a request, but to a limit only where there is one. */
    public Resources chargedOverhead() {
        Map<String, Quantity> limits = beforeOverhead().limits();
        return new Resources(
                spec.overhead(),
                Resources.only(
                        spec.overhead(),
                        name -> !limits.getOrDefault(name, Quantity.ZERO).isZero()));
    }

    public Resources total() {
        return spec.overhead().isEmpty() ? beforeOverhead() : beforeOverhead().plus(chargedOverhead());
    }

    public Resources beforeOverhead() {
        return steady.max(startup).overriddenBy(podLevel);
    }

    public Amount amount() {
        return QuotaKeys.amountOf(total()).plus(Amount.ONE_POD);
    }

    /** For a spec that needs no more defaults. */
    public static PodCharge asStored(PodSpec spec) {
        Resources sidecars = Resources.NONE;
        Resources startup = Resources.NONE;
        for (Container init : spec.initContainers()) {
            Resources needed = sidecars.plus(init.resources());
            startup = startup.max(needed);
            if (init.restartable()) {
                sidecars = needed;
            }
        }
        Resources steady = spec.containers().stream().map(Container::resources).reduce(sidecars, Resources::plus);
        Resources podLevel = requireNonNullElse(spec.resources(), Resources.NONE)
                .only(name -> Resources.isCpuOrMemory(name) || QuotaKeys.isHugePages(name));
        return new PodCharge(spec, steady, startup, podLevel);
    }

    private static Container resized(Container container, PodFacts pod) {
        PodFacts.Enacted enacted = pod.resized().get(container.name());
        if (enacted == null) {
            return container;
        }
        Resources actual = enacted.resources().max(new Resources(enacted.allocated(), Map.of()));
        return container.with(pod.resizeInfeasible() ? actual : actual.max(container.resources()));
    }
}
