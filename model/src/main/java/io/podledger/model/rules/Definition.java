package io.podledger.model.rules;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.ApacheApplicationFacts;
import io.podledger.model.facts.BcsApplicationFacts;
import io.podledger.model.facts.CronJobFacts;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.JobFacts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.KubeflowApplicationFacts;
import io.podledger.model.facts.KubeflowScheduleFacts;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.Requirement;
import io.podledger.model.facts.WorkloadFacts;
import io.podledger.model.quota.PodClass;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the object that defines an application says about it.
 *
 * @param state in the words of the object's own kind
 * @param problem why the application could not be sized
 * @param run absent for an application that never completes
 */
public record Definition(
        AppRef application,
        @Nullable AppRef parent,
        String state,
        @Nullable Declared declared,
        Amount recurring,
        @Nullable Scale scale,
        @Nullable Problem problem,
        @Nullable RunStatus run) {

    /** How many pods a long-running application wants, and which pods are its own. */
    public record Scale(
            long replicas,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Requirement> selector) {}

    private static final Set<GroupKind> NOT_APPLICATIONS = Set.of(
            GroupKind.POD,
            GroupKind.NAMESPACE,
            GroupKind.QUOTA,
            GroupKind.LIMIT_RANGE,
            GroupKind.BCS_TASK_GROUP,
            GroupKind.HPA,
            GroupKind.VPA);

    public static Optional<Definition> of(KubeObject object) {
        Facts facts = object.facts();
        Meta meta = object.meta();
        AppRef self = AppRef.of(object.kind(), meta.name());
        if (facts instanceof PodFacts pod) {
            return PodRules.definition(meta, pod);
        } else if (facts instanceof KubeflowApplicationFacts application) {
            return Optional.of(KubeflowRules.application(meta, application));
        } else if (facts instanceof KubeflowScheduleFacts schedule) {
            return Optional.of(KubeflowRules.schedule(meta, schedule));
        } else if (facts instanceof ApacheApplicationFacts application) {
            return Optional.of(ApacheRules.application(meta, application));
        } else if (facts instanceof JobFacts job) {
            return Optional.of(JobRules.job(meta, job));
        } else if (facts instanceof BcsApplicationFacts application) {
            return Optional.of(BcsRules.application(meta, application));
        } else if (facts instanceof CronJobFacts cronJob) {
            return Optional.of(of(self, null, cronJob.suspend() ? "Suspended" : "Scheduled", null));
        } else if (facts instanceof WorkloadFacts workload) {
            return Optional.of(
                    of(self, null, "Active", null).scaled(new Scale(workload.replicas(), workload.selector())));
        }
        return facts == null && !NOT_APPLICATIONS.contains(object.kind())
                ? Optional.of(of(self, null, "Unreadable", null))
                : Optional.empty();
    }

    static Definition of(AppRef application, @Nullable AppRef parent, String state, @Nullable RunStatus run) {
        return new Definition(application, parent, state, null, Amount.NONE, null, null, run);
    }

    public Definition map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) {
        Declared mapped = declared == null
                ? null
                : new Declared(
                        amounts.apply(declared.total()),
                        amounts.apply(declared.driver()),
                        classes.apply(declared.driverClass()),
                        classes.apply(declared.executorClass()));
        return new Definition(application, parent, state, mapped, amounts.apply(recurring), scale, problem, run);
    }

    Definition scaled(Scale wanted) {
        return new Definition(application, parent, state, declared, recurring, wanted, problem, run);
    }

    /** With dynamic allocation, an application that runs has a claim only to its minimum. */
    Definition declaring(Supplier<SparkSize> sizing, boolean running) {
        return sized(sizing, size -> {
            var claim = Declared.of(
                    size, running ? size.executors().min() : size.executors().initial());
            return new Definition(application, parent, state, claim, recurring, scale, problem, run);
        });
    }

    Definition recurring(Supplier<SparkSize> sizing) {
        return sized(
                sizing,
                size -> new Definition(
                        application,
                        parent,
                        state,
                        declared,
                        size.with(size.executors().initial()),
                        scale,
                        problem,
                        run));
    }

    private Definition sized(Supplier<SparkSize> sizing, Function<SparkSize, Definition> withSize) {
        try {
            return withSize.apply(sizing.get());
        } catch (ProblemException e) {
            return new Definition(application, parent, state, declared, recurring, scale, e.problem(), run);
        }
    }
}
