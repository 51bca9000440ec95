package io.podledger.model.quota;

import io.podledger.model.AppRef;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.internal.kind.Definitions;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Submission;
import io.podledger.model.rules.SparkSize;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pods that a manifest would have at once.
 *
 * @param replaces the application whose pods it would take the place of, if that exists
 * @param objectKey the key under which a quota counts the object itself
 * @param executors present for Spark, whose last group they are
 */
public record Candidate(
        KubeObject object,
        @Nullable AppRef replaces,
        String objectKey,
        List<Group> groups,
        SparkSize.@Nullable Executors executors) {

    public record Group(String role, PodSpec spec, long count) {}

    /** @deprecated it lacks the kinds that were added since */
    @Deprecated
    public static final String KINDS =
            "SparkApplication, ScheduledSparkApplication, Job, CronJob, Deployment, StatefulSet or Pod";

    public static boolean isOne(KubeObject object) {
        return Kinds.submitterOf(object).isPresent();
    }

    /** Throws ProblemException if it cannot be sized. A schedule stands for one run, beside any others. */
    public static Candidate of(KubeObject object) {
        KindSpec<?> kind = Kinds.submitterOf(object).orElseThrow();
        Submission submission = kind.submissionOf(object);
        if (submission.unknown() != null) {
            throw new ProblemException(Definitions.UNKNOWN_SIZE, submission.unknown());
        }
        return new Candidate(
                object,
                submission.replacesItsNamesake()
                        ? AppRef.of(object.kind(), object.meta().name())
                        : null,
                kind.countKey(),
                submission.podSets().stream()
                        .map(pods -> new Group(pods.name(), pods.spec(), pods.count()))
                        .toList(),
                submission.executors());
    }
}
