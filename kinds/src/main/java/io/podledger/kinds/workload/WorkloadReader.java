package io.podledger.kinds.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.reader.SelectorReader;
import io.podledger.kinds.reader.VolumeReader;
import io.podledger.model.facts.PodSpec;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of the {@code apps} group, and Argo's Rollout. */
final class WorkloadReader {
    private WorkloadReader() {}

    static WorkloadFacts deployment(Field deployment) {
        Field spec = deployment.get("spec");
        boolean refused = deployment.at("/status/conditions").items().stream()
                .anyMatch(condition -> condition.get("type").text("").equals("ReplicaFailure")
                        && condition.get("status").text("").equals("True"));
        return replicated(spec, template(spec), refused, rollout(spec));
    }

    static WorkloadFacts statefulSet(Field set) {
        Field spec = set.get("spec");
        PodSpec pod = template(spec);
        return replicated(
                spec, pod.withVolumes(VolumeReader.templates(spec.get("volumeClaimTemplates"), true)), false, null);
    }

    static WorkloadFacts replicaSet(Field set) {
        return replicated(set.get("spec"), template(set.get("spec")), false, null);
    }

    /** A canary or a preview may have all its pods beside the old ones, and waits for room until it does. */
    static WorkloadFacts argoRollout(Field rollout) {
        Field spec = rollout.get("spec");
        Field canary = spec.at("/strategy/canary");
        boolean rolls = canary.isPresent() && !canary.get("trafficRouting").isPresent();
        return replicated(
                spec,
                template(spec),
                false,
                rolls ? rolling(spec, canary) : new Rollout(revisionOf(spec), "0", true, true));
    }

    static WorkloadFacts daemonSet(Field daemonSet) {
        Field spec = daemonSet.get("spec");
        return new WorkloadFacts(
                daemonSet.at("/status/desiredNumberScheduled").count(0),
                SelectorReader.labels(spec.get("selector")),
                template(spec),
                false,
                false,
                null);
    }

    private static WorkloadFacts replicated(Field spec, PodSpec pod, boolean refused, @Nullable Rollout rollout) {
        Field replicas = spec.get("replicas");
        return new WorkloadFacts(
                replicas.count(1),
                SelectorReader.labels(spec.get("selector")),
                pod,
                !replicas.isPresent(),
                refused,
                rollout);
    }

    private static PodSpec template(Field spec) {
        return PodSpecReader.read(spec.at("/template/spec"));
    }

    private static Rollout rollout(Field spec) {
        return spec.at("/strategy/type").text("").equals("Recreate")
                ? new Rollout(revisionOf(spec), "100%", true, false)
                : rolling(spec, spec.at("/strategy/rollingUpdate"));
    }

    private static Rollout rolling(Field spec, Field limits) {
        return new Rollout(
                revisionOf(spec),
                limits.get("maxUnavailable").fact("25%"),
                !limits.get("maxSurge").text("25%").matches("0%?"),
                false);
    }

    private static String revisionOf(Field spec) {
        String marks = spec.at("/template/spec").json().findValuesAsText("image").stream()
                        .sorted()
                        .toList()
                        .toString()
                + new TreeMap<>(spec.at("/template/metadata/labels").strings(key -> true));
        return UUID.nameUUIDFromBytes(marks.getBytes(UTF_8)).toString().substring(0, 8);
    }
}
