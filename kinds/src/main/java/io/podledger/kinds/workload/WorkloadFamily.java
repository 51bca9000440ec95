package io.podledger.kinds.workload;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.Attribution;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.output.Scale;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

public final class WorkloadFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                workload(GroupKind.DEPLOYMENT, "deployments", WorkloadReader::deployment)
                        .contributing(
                                (meta, facts) -> Contribution.defining(definition(GroupKind.DEPLOYMENT, meta, facts))
                                        .alsoKnownAs(stemsOf(meta.name())))
                        .submitting(WorkloadFamily::replicas),
                workload(GroupKind.STATEFUL_SET, "statefulsets", WorkloadReader::statefulSet)
                        .submitting(WorkloadFamily::replicas),
                workload(GroupKind.DAEMON_SET, "daemonsets", WorkloadReader::daemonSet)
                        .submitting(set -> Submission.unknown("it has a pod on each node that suits it")),
                workload(GroupKind.REPLICA_SET, "replicasets", WorkloadReader::replicaSet)
                        .selecting("!" + String.join(",!", Attribution.hashLabels()))
                        .contributing((meta, set) -> standsForItsOwner(meta)
                                ? Contribution.NONE
                                : Contribution.defining(definition(GroupKind.REPLICA_SET, meta, set)))
                        .submitting(WorkloadFamily::replicas),
                workload(GroupKind.ROLLOUT, "v1alpha1", "rollouts", WorkloadReader::argoRollout)
                        .submitting(rollout -> rollout.template().containers().isEmpty()
                                ? Submission.unknown("its pods are described by the workload that it refers to")
                                : replicas(rollout))
                        .with(Trait.DECLARABLE));
    }

    public static boolean standsForItsOwner(Meta replicaSet) {
        return replicaSet
                .controller()
                .map(Meta.Owner::kind)
                .filter(kind -> kind.equals(GroupKind.DEPLOYMENT) || kind.equals(GroupKind.ROLLOUT))
                .isPresent();
    }

    private static KindSpec<WorkloadFacts> workload(
            GroupKind kind, String plural, Function<Field, WorkloadFacts> reader) {
        return workload(kind, "v1", plural, reader);
    }

    private static KindSpec<WorkloadFacts> workload(
            GroupKind kind, String version, String plural, Function<Field, WorkloadFacts> reader) {
        return KindSpec.of(kind, version, plural, WorkloadFacts.class, reader)
                .defining((meta, workload) -> definition(kind, meta, workload))
                .applying(WorkloadFamily::applied);
    }

    /** A rollout that is refused its first new pod has all its replicas, and wants one more. */
    private static Definition definition(GroupKind kind, Meta meta, WorkloadFacts workload) {
        return Definition.of(AppRef.of(kind, meta.name()), null, "Active", null)
                .scaled(new Scale(workload.replicas(), workload.selector()))
                .wanting(meta.deletionTimestamp() != null ? 0 : workload.replicas() + (workload.refused() ? 1 : 0));
    }

    /** A manifest with no template is a change of scale. */
    private static WorkloadFacts applied(WorkloadFacts live, WorkloadFacts manifest) {
        WorkloadFacts rest = manifest.template().equals(PodSpec.EMPTY) ? live : manifest;
        return new WorkloadFacts(
                manifest.unscaled() ? live.replicas() : manifest.replicas(),
                rest.selector(),
                rest.template(),
                false,
                false,
                rest.rollout());
    }

    /** A ReplicaSet's name is its Deployment's, cut short to leave room for a dash and a hash of up to ten characters. */
    private static List<AppRef> stemsOf(String name) {
        return IntStream.range(Names.MAX_LENGTH - 11, name.length())
                .mapToObj(length -> AppRef.of(GroupKind.DEPLOYMENT, name.substring(0, length)))
                .toList();
    }

    private static Submission replicas(WorkloadFacts workload) {
        return Submission.of(PodSet.ofPods(workload.template(), workload.replicas()));
    }
}
