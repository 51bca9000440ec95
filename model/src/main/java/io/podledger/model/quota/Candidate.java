package io.podledger.model.quota;

import static java.util.Objects.requireNonNull;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.CronJobFacts;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.JobFacts;
import io.podledger.model.facts.JobSpec;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.KubeflowScheduleFacts;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.WorkloadFacts;
import io.podledger.model.read.Kind;
import io.podledger.model.rules.SparkSize;
import java.util.List;
import java.util.Set;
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

    public static final String KINDS =
            "SparkApplication, ScheduledSparkApplication, Job, CronJob, Deployment, StatefulSet or Pod";

    public static boolean isOne(KubeObject object) {
        return Set.of(
                        GroupKind.KUBEFLOW_APPLICATION,
                        GroupKind.KUBEFLOW_SCHEDULE,
                        GroupKind.APACHE_APPLICATION,
                        GroupKind.JOB,
                        GroupKind.CRON_JOB,
                        GroupKind.DEPLOYMENT,
                        GroupKind.STATEFUL_SET,
                        GroupKind.POD)
                .contains(object.kind());
    }

    /** Throws ProblemException if Spark would refuse the spec. A schedule stands for one run, beside any others. */
    public static Candidate of(KubeObject object) {
        Facts facts = object.facts();
        AppRef self =
                facts instanceof KubeflowScheduleFacts || facts instanceof CronJobFacts || facts instanceof PodFacts
                        ? null
                        : AppRef.of(object.kind(), object.meta().name());
        String key = Kind.of(object.kind()).countKey();
        SparkSize size = SparkSize.of(object).orElse(null);
        if (size != null) {
            var groups = List.of(
                    new Group("driver", size.driver(), 1),
                    new Group("executor", size.executor(), size.executors().initial()));
            return new Candidate(object, self, key, groups, size.executors());
        }
        Group pods;
        if (facts instanceof PodFacts pod) {
            pods = new Group("pod", pod.spec(), 1);
        } else if (facts instanceof WorkloadFacts workload) {
            pods = new Group("pod", workload.template(), workload.replicas());
        } else {
            JobSpec job = facts instanceof CronJobFacts cronJob
                    ? cronJob.template()
                    : ((JobFacts) requireNonNull(facts)).spec();
            pods = new Group("pod", job.template().spec(), job.podsAtOnce());
        }
        if (pods.spec.containers().isEmpty()) {
            throw new ProblemException("", "its pod template has no containers");
        }
        return new Candidate(object, self, key, List.of(pods), null);
    }

    List<Group> withExecutors(long count) {
        return List.of(groups.get(0), new Group("executor", groups.get(1).spec, count));
    }
}
