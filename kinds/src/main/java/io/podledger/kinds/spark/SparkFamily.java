package io.podledger.kinds.spark;

import static java.util.Objects.requireNonNull;

import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.Optional;

public final class SparkFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(
                                GroupKind.KUBEFLOW_APPLICATION,
                                "v1beta2",
                                "sparkapplications",
                                KubeflowApplicationFacts.class,
                                KubeflowReader::application)
                        .defining(KubeflowRules::application)
                        .dated((meta, facts) -> KubeflowRules.SIZER.timeline(facts.spec()))
                        .with(Trait.DECLARES)
                        .with(Trait.RUNS)
                        .submitting(facts -> submission(kubeflowSize(requireNonNull(facts.spec())))),
                KindSpec.of(
                                GroupKind.KUBEFLOW_SCHEDULE,
                                "v1beta2",
                                "scheduledsparkapplications",
                                KubeflowScheduleFacts.class,
                                KubeflowReader::schedule)
                        .defining(KubeflowRules::schedule)
                        .with(Trait.SCHEDULE)
                        .submitting(facts -> submission(kubeflowSize(facts.template()))
                                .asARunOf(GroupKind.KUBEFLOW_APPLICATION, facts.exclusive())),
                KindSpec.of(
                                GroupKind.APACHE_APPLICATION,
                                "v1",
                                "sparkapplications",
                                ApacheApplicationFacts.class,
                                ApacheReader::application)
                        .defining(ApacheRules::application)
                        .succeeding(ApacheRules::edited)
                        .alsoIn("v1alpha1", "v1beta1")
                        .dated((meta, facts) -> ApacheRules.SIZER.timeline(facts.spec()))
                        .with(Trait.DECLARES)
                        .with(Trait.RUNS)
                        .submitting(facts -> submission(ApacheRules.SIZER.size(requireNonNull(facts.spec())))));
    }

    /** Empty for an object that is not Spark's. Throws ProblemException for one that cannot be sized. */
    public static Optional<SparkSize> sizeOf(KubeObject object) {
        Problem problem = object.problem();
        if (problem != null && object.kind().kind().endsWith("SparkApplication")) {
            throw new ProblemException(problem);
        } else if (object.facts() instanceof KubeflowApplicationFacts application) {
            return Optional.ofNullable(application.spec()).map(SparkFamily::kubeflowSize);
        } else if (object.facts() instanceof ApacheApplicationFacts application) {
            return Optional.ofNullable(application.spec()).map(ApacheRules.SIZER::size);
        } else if (object.facts() instanceof KubeflowScheduleFacts schedule) {
            return Optional.of(kubeflowSize(schedule.template()));
        }
        return Optional.empty();
    }

    /** Throws ProblemException if Spark would refuse the spec. */
    public static SparkSize kubeflowSize(SparkSpec spec) {
        return KubeflowRules.SIZER.size(spec);
    }

    private static Submission submission(SparkSize size) {
        var podSets = List.of(
                new PodSet("driver", size.driver(), 1),
                new PodSet("executor", size.executor(), size.executors().initial()));
        return Submission.of(podSets, size.executors());
    }
}
