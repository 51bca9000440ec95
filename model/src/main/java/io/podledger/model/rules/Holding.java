package io.podledger.model.rules;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.BcsTaskGroupFacts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a pod, or a BCS TaskGroup, adds to its application.
 *
 * @param parent the application's parent, where the pod's labels tell
 * @param held nothing once the pod has ended, or has overstayed its deletion
 * @param releasedAfter when a pod that is being deleted stops being charged
 * @param podClass which quotas count it; absent for a TaskGroup, which none does
 * @param roundedUp the thousandths by which {@code held} is more than the exact charge
 */
public record Holding(
        AppRef application,
        @Nullable AppRef parent,
        @Nullable Ids ids,
        Amount held,
        boolean placed,
        @Nullable Instant releasedAfter,
        @Nullable PodClass podClass,
        Amount roundedUp) {

    public static Optional<Holding> of(KubeObject object, Instant now) {
        if (object.facts() instanceof BcsTaskGroupFacts taskGroup) {
            return Optional.of(BcsRules.holding(taskGroup));
        }
        return object.facts() instanceof PodFacts pod ? Optional.of(of(object.meta(), pod, now)) : Optional.empty();
    }

    private static Holding of(Meta meta, PodFacts pod, Instant now) {
        Instant released = PodCharge.releasedAfter(meta);
        AppRef application = Attribution.of(meta, pod.spec());
        Ids ids = Ids.ofPod(meta, pod.spec());
        Charge charge = pod.resized().isEmpty() ? Charge.of(pod.spec()) : Charge.of(PodCharge.of(pod));
        var holding = new Holding(
                application,
                application.groupKind().equals(GroupKind.KUBEFLOW_APPLICATION) ? Attribution.schedule(meta) : null,
                ids.equals(Ids.NONE) ? null : ids,
                charge.held(),
                pod.nodeName() != null,
                released,
                PodClass.of(pod.spec(), pod.qosClass()),
                charge.roundedUp());
        return pod.hasEnded() || (released != null && now.isAfter(released)) ? holding.released() : holding;
    }

    /** Whenever each is to be released. */
    public boolean addsTheSameAs(Holding other) {
        return equals(new Holding(
                other.application,
                other.parent,
                other.ids,
                other.held,
                other.placed,
                releasedAfter,
                other.podClass,
                other.roundedUp));
    }

    public Holding released() {
        return new Holding(application, parent, ids, Amount.NONE, placed, null, podClass, Amount.NONE);
    }

    public Holding map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) {
        return new Holding(
                application,
                parent,
                ids,
                amounts.apply(held),
                placed,
                releasedAfter,
                podClass == null ? null : classes.apply(podClass),
                amounts.apply(roundedUp));
    }

    public Amount placedAmount() {
        return placed ? held : Amount.NONE;
    }

    public QuotaUse quotaUse() {
        return podClass == null ? QuotaUse.NONE : QuotaUse.ofStoredPod(podClass, held, roundedUp);
    }
}
