package io.podledger.model.rules;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a pod adds to its application.
 *
 * @param parent the application's parent, where the pod's labels tell
 * @param held nothing once the pod has ended, or has overstayed its deletion
 * @param releasedAfter when a pod that is being deleted stops being charged
 */
public record Holding(
        AppRef application,
        @Nullable AppRef parent,
        Amount held,
        boolean placed,
        @Nullable Instant releasedAfter) {

    public static Optional<Holding> of(KubeObject object, Instant now) {
        return object.facts() instanceof PodFacts pod ? Optional.of(of(object.meta(), pod, now)) : Optional.empty();
    }

    private static Holding of(Meta meta, PodFacts pod, Instant now) {
        Instant released = PodCharge.releasedAfter(meta);
        boolean charged = !pod.hasEnded() && (released == null || !now.isAfter(released));
        AppRef application = Attribution.of(meta, pod.spec());
        return new Holding(
                application,
                application.groupKind().equals(GroupKind.KUBEFLOW_APPLICATION) ? Attribution.schedule(meta) : null,
                charged ? PodCharge.of(pod).amount() : Amount.NONE,
                pod.nodeName() != null,
                charged ? released : null);
    }

    public Holding released() {
        return new Holding(application, parent, Amount.NONE, placed, null);
    }

    public Amount placedAmount() {
        return placed ? held : Amount.NONE;
    }
}
