package io.podledger.kinds.autoscaler;

import io.podledger.kinds.job.CronJobFacts;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.kinds.workload.WorkloadFacts;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.Requirement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an autoscaler points at.
 *
 * @param selector absent where it is not known, and then the pods are those that the target controls
 * @param replicas how many pods it wants, where it says
 * @param unsupported why it selects nothing
 */
public record ScaleTarget(
        AppRef name,
        @Nullable List<Requirement> selector,
        @Nullable Long replicas,
        @Nullable String unsupported) {
    /** Empty unless the object is an autoscaler that could be read. */
    public static Optional<ScaleTarget> of(KubeObject autoscaler, NamespaceObjects objects) {
        AppRef name = autoscaler.facts() instanceof HpaFacts hpa
                ? hpa.target()
                : autoscaler.facts() instanceof VpaFacts vpa ? vpa.target() : null;
        return Optional.ofNullable(name).map(found -> find(found, objects));
    }

    public static ScaleTarget find(AppRef name, NamespaceObjects objects) {
        KubeObject object = objects.find(name).orElse(null);
        // A Deployment's ReplicaSets are not watched, but it names each after itself.
        Optional<AppRef> above = name.groupKind().equals(GroupKind.REPLICA_SET)
                ? Optional.of(AppRef.of(
                                GroupKind.DEPLOYMENT, name.name().replaceFirst("-[bcdfghj-np-tv-z2-9]{6,10}$", "")))
                        .filter(owner -> !owner.name().equals(name.name())
                                && objects.find(owner).isPresent())
                : Workloads.above(name, objects);
        if (Workloads.isSpark(name)) {
            return unsupported(name, "Spark sizes its own pods: `podledger recommend` gives the fields to edit");
        } else if (above.isPresent()) {
            return unsupported(name, name + " is not the top controller: " + above.get() + " is");
        } else if (object == null
                && Kinds.find(name.groupKind())
                        .filter(kind -> kind.labelSelector().isEmpty() && !kind.has(Trait.DECLARABLE))
                        .isPresent()) {
            return unsupported(name, "there is no " + name);
        } else if (object != null && object.facts() instanceof WorkloadFacts workload) {
            return new ScaleTarget(name, workload.selector(), workload.replicas(), null);
        } else if (object != null && object.facts() instanceof CronJobFacts cronJob) {
            return new ScaleTarget(
                    name, Requirement.allOf(cronJob.template().template().labels()), null, null);
        }
        return new ScaleTarget(name, null, null, null);
    }

    private static ScaleTarget unsupported(AppRef name, String why) {
        return new ScaleTarget(name, null, null, why);
    }

    /** As an HPA picks pods: by the selector alone. */
    public boolean selects(Meta pod, NamespaceObjects objects) {
        return selector == null
                ? controls(pod, objects)
                : selector.stream().allMatch(term -> term.isMetBy(pod.labels().get(term.key())));
    }

    /** As a VPA picks pods: it must also be their top controller, by kind and name. */
    public boolean controls(Meta pod, NamespaceObjects objects) {
        return unsupported == null
                && (selector == null || selects(pod, objects))
                && Workloads.topController(pod, objects)
                        .filter(top ->
                                top.kind().equals(name.kind()) && top.name().equals(name.name()))
                        .isPresent();
    }
}
