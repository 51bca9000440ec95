package io.podledger.kinds.spark;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.reader.YuniKornIds;
import io.podledger.kinds.spi.Attribution;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.RunStatus.Stage;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodTemplate;
import java.util.HashMap;
import java.util.Set;

/** The life cycle of Kubeflow's applications and schedules. */
final class KubeflowRules {
    private static final Set<String> DRIVER_HAS_RUN = Set.of("RUNNING", "UNKNOWN", "SUCCEEDING", "FAILING");
    private static final Set<String> SUSPENDED = Set.of("SUSPENDING", "SUSPENDED");

    static final SparkSizer SIZER = new SparkSizer(KubeflowPods::of);

    private KubeflowRules() {}

    static Definition application(Meta meta, KubeflowApplicationFacts facts) {
        RunStatus run = run(meta, facts);
        var definition = Definition.of(
                AppRef.of(GroupKind.KUBEFLOW_APPLICATION, meta.name()), Attribution.schedule(meta), facts.state(), run);
        SparkSpec spec = facts.spec();
        if (spec == null || run.stage().isFinal()) {
            return definition;
        } else if (facts.suspend() || SUSPENDED.contains(facts.state())) {
            return definition.waitingFor(SIZER.initial(spec));
        }
        return SIZER.declaring(definition, spec, DRIVER_HAS_RUN.contains(facts.state()));
    }

    static Definition schedule(Meta meta, KubeflowScheduleFacts facts) {
        var definition = Definition.of(
                AppRef.of(GroupKind.KUBEFLOW_SCHEDULE, meta.name()),
                null,
                facts.suspend() ? "Suspended" : facts.state(),
                null);
        if (facts.suspend() || facts.state().equals("FailedValidation")) {
            return definition;
        }
        return SIZER.recurring(definition, facts.template());
    }

    private static RunStatus run(Meta meta, KubeflowApplicationFacts facts) {
        Stage stage = switch (facts.state()) {
            case "COMPLETED" -> Stage.SUCCEEDED;
            case "FAILED" -> Stage.FAILED;
            case "INVALIDATING" -> Stage.RESTARTING;
            case "SUBMITTED", "SUBMISSION_FAILED" -> Stage.STARTED;
            default -> DRIVER_HAS_RUN.contains(facts.state()) ? Stage.STARTED : Stage.WAITING;
        };
        return new RunStatus(
                stage,
                new RunStatus.Rerun(RunStatus.Rerun.revisionOf(meta), facts.submissionId(), facts.submissionAttempts()),
                new RunStatus.Details(
                        facts.lastSubmissionAttemptTime(),
                        facts.terminationTime(),
                        facts.executionAttempts(),
                        ids(meta, facts),
                        facts.errorMessage()));
    }

    private static Ids ids(Meta meta, KubeflowApplicationFacts facts) {
        SparkSpec spec = facts.spec();
        PodTemplate driver = spec == null
                ? PodTemplate.EMPTY
                : requireNonNullElse(spec.driver().template(), PodTemplate.EMPTY);
        // The operator passes the application's own labels on to its pods.
        var labels = new HashMap<>(meta.labels());
        labels.putAll(driver.labels());
        String sparkId = facts.sparkApplicationId();
        return new Ids(
                sparkId,
                YuniKornIds.expectedId(
                        meta.namespace(), new PodTemplate(labels, driver.annotations(), driver.spec()), sparkId));
    }
}
