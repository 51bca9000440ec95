package io.podledger.model.autoscale;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.CronJobFacts;
import io.podledger.model.facts.HpaFacts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.Requirement;
import io.podledger.model.facts.VpaFacts;
import io.podledger.model.facts.WorkloadFacts;
import io.podledger.model.internal.kind.Kinds;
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
public record Target(
        AppRef name,
        @Nullable List<Requirement> selector,
        @Nullable Long replicas,
        @Nullable String unsupported) {
    /** Empty unless the object is an autoscaler that could be read. */
    public static Optional<Target> of(KubeObject autoscaler, Neighbours neighbours) {
        AppRef name = autoscaler.facts() instanceof HpaFacts hpa
                ? hpa.target()
                : autoscaler.facts() instanceof VpaFacts vpa ? vpa.target() : null;
        return Optional.ofNullable(name).map(found -> find(found, neighbours));
    }

    public static Target find(AppRef name, Neighbours neighbours) {
        KubeObject object = neighbours.find(name).orElse(null);
        // ReplicaSets are not watched, but a Deployment names each of its own after itself.
        Optional<AppRef> above = name.groupKind().equals(GroupKind.REPLICA_SET)
                ? Optional.of(AppRef.of(
                                GroupKind.DEPLOYMENT, name.name().replaceFirst("-[bcdfghj-np-tv-z2-9]{6,10}$", "")))
                        .filter(owner -> !owner.name().equals(name.name())
                                && neighbours.find(owner).isPresent())
                : Workloads.above(name, neighbours);
        if (Workloads.isSpark(name)) {
            return unsupported(name, "Spark sizes its own pods: `podledger recommend` gives the fields to edit");
        } else if (above.isPresent()) {
            return unsupported(name, name + " is not the top controller: " + above.get() + " is");
        } else if (object == null && Kinds.find(name.groupKind()).isPresent()) {
            return unsupported(name, "there is no " + name);
        } else if (object != null && object.facts() instanceof WorkloadFacts workload) {
            return new Target(name, workload.selector(), workload.replicas(), null);
        } else if (object != null && object.facts() instanceof CronJobFacts cronJob) {
            return new Target(
                    name, Requirement.allOf(cronJob.template().template().labels()), null, null);
        }
        return new Target(name, null, null, null);
    }

    private static Target unsupported(AppRef name, String why) {
        return new Target(name, null, null, why);
    }

    /** As an HPA picks pods: by the selector alone. */
    public boolean selects(Meta pod, Neighbours neighbours) {
        return selector == null
                ? controls(pod, neighbours)
                : selector.stream().allMatch(term -> term.isMetBy(pod.labels().get(term.key())));
    }

    /** As a VPA picks pods: it must also be their top controller, by kind and name. */
    public boolean controls(Meta pod, Neighbours neighbours) {
        return unsupported == null
                && (selector == null || selects(pod, neighbours))
                && Workloads.topController(pod, neighbours)
                        .filter(top ->
                                top.kind().equals(name.kind()) && top.name().equals(name.name()))
                        .isPresent();
    }
}
