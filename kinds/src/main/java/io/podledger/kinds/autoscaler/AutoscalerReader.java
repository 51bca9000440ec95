package io.podledger.kinds.autoscaler;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.reader.Field;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads HorizontalPodAutoscalers and VerticalPodAutoscalers. */
final class AutoscalerReader {
    private static final List<GroupKind> WELL_KNOWN = List.of(
            GroupKind.DEPLOYMENT,
            GroupKind.REPLICA_SET,
            GroupKind.STATEFUL_SET,
            GroupKind.DAEMON_SET,
            GroupKind.JOB,
            GroupKind.CRON_JOB);
    private static final long DEFAULT_CPU_PERCENT = 80;

    private AutoscalerReader() {}

    static HpaFacts hpa(Field hpa) {
        Field spec = hpa.get("spec");
        List<HpaFacts.Metric> metrics = spec.get("metrics").items().isEmpty()
                // The field of autoscaling/v1, which files may still have.
                ? List.of(new HpaFacts.Metric(
                        Resources.CPU,
                        null,
                        spec.get("targetCPUUtilizationPercentage").count(DEFAULT_CPU_PERCENT),
                        null))
                : spec.get("metrics").items().stream()
                        .flatMap(metric -> Stream.of(metric.get("resource"), metric.get("containerResource")))
                        .filter(source ->
                                Resources.isCpuOrMemory(source.get("name").text("")))
                        .map(AutoscalerReader::metric)
                        .toList();
        return new HpaFacts(
                target(spec.get("scaleTargetRef")),
                spec.get("minReplicas").count(1),
                spec.get("maxReplicas").require().count(0),
                hpa.get("status").get("currentReplicas").ifPresent(field -> field.count(0)),
                metrics,
                spec.get("behavior").get("scaleUp").get("tolerance").ifPresent(Field::quantity),
                spec.get("behavior").get("scaleDown").get("tolerance").ifPresent(Field::quantity));
    }

    static VpaFacts vpa(Field vpa) {
        Field spec = vpa.get("spec");
        return new VpaFacts(
                target(spec.get("targetRef")),
                mode(spec.get("updatePolicy").get("updateMode")),
                spec.get("resourcePolicy").get("containerPolicies").list(AutoscalerReader::policy),
                spec.get("recommenders")
                        .list(recommender -> recommender.get("name").fact("")));
    }

    private static HpaFacts.Metric metric(Field source) {
        Field goal = source.get("target");
        return new HpaFacts.Metric(
                source.get("name").fact(""),
                source.get("container").text(),
                goal.get("averageUtilization").ifPresent(field -> field.count(0)),
                goal.get("averageValue").ifPresent(Field::quantity));
    }

    private static VpaFacts.Policy policy(Field policy) {
        VpaFacts.Policy usual = VpaFacts.Policy.DEFAULT;
        Field controlled = policy.get("controlledResources");
        return new VpaFacts.Policy(
                policy.get("containerName").fact(""),
                requireNonNullElse(mode(policy.get("mode")), usual.mode()),
                policy.get("minAllowed").quantities(),
                policy.get("maxAllowed").quantities(),
                controlled.isPresent() ? controlled.list(name -> name.fact("")) : usual.controlledResources(),
                policy.get("controlledValues").fact(usual.controlledValues()));
    }

    /** Unquoted, Off is a boolean in YAML 1.1. */
    private static @Nullable String mode(Field mode) {
        return "false".equals(mode.text()) ? "Off" : mode.text();
    }

    // A built-in kind goes by its name alone: manifests leave the group out, or still say extensions.
    private static AppRef target(Field reference) {
        GroupKind stated = GroupKind.ofApiVersion(
                reference.require().get("apiVersion").text(""),
                reference.get("kind").require().fact(""));
        GroupKind kind = WELL_KNOWN.stream()
                .filter(known ->
                        known.kind().equals(stated.kind()) && !stated.group().contains("."))
                .findFirst()
                .orElseGet(stated::coerced);
        return AppRef.of(kind, Names.coerce(reference.get("name").require().text("")));
    }
}
