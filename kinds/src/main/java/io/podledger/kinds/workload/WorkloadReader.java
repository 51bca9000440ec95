package io.podledger.kinds.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.reader.SelectorReader;
import io.podledger.kinds.reader.VolumeReader;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Volume;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of the {@code apps} group. */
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
        List<Volume> volumes = spec.get("volumeClaimTemplates")
                .list(claim ->
                        VolumeReader.read(claim, claim.at("/metadata/name").fact(""), true));
        return replicated(spec, pod.with(pod.allExtras().with(volumes)), false, null);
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
        Field strategy = spec.get("strategy");
        Field rolling = strategy.get("rollingUpdate");
        String marks = spec.at("/template/spec").json().findValuesAsText("image").stream()
                        .sorted()
                        .toList()
                        .toString()
                + new TreeMap<>(spec.at("/template/metadata/labels").strings(key -> true));
        return new Rollout(
                UUID.nameUUIDFromBytes(marks.getBytes(UTF_8)).toString().substring(0, 8),
                strategy.get("type").text("").equals("Recreate")
                        ? "100%"
                        : rolling.get("maxUnavailable").fact("25%"),
                !rolling.get("maxSurge").text("25%").matches("0%?"));
    }
}
