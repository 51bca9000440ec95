package io.podledger.kinds.job;

import io.podledger.kinds.reader.YuniKornIds;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.RunStatus.Stage;
import io.podledger.kinds.spi.Submission;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.Ending;
import io.podledger.model.facts.Meta;
import java.util.List;

final class JobRules {
    private JobRules() {}

    static Contribution job(Meta meta, JobFacts job) {
        Definition definition = definition(meta, job);
        Ending end = job.end();
        if (end != null) {
            return Contribution.defining(definition)
                    .failedBy(job.failureReason() == null ? null : Cause.stated(job.failureReason(), end.time()));
        }
        var pods =
                new PodSet("pod", job.spec().template().spec(), meta.deletionTimestamp() == null ? job.podsLeft() : 0);
        return Contribution.defining(
                job.suspend()
                        ? definition.waitingFor(PodSet.totalOf(List.of(pods)))
                        : definition.wanting(job.elsewhere() ? 0 : pods.count()));
    }

    private static Definition definition(Meta meta, JobFacts job) {
        Ending end = job.end();
        Stage stage = end == null ? Stage.STARTED : end.state().equals("Complete") ? Stage.SUCCEEDED : Stage.FAILED;
        String active = job.suspend() ? "Suspended" : job.startTime() == null ? "Pending" : "Running";
        var details = new RunStatus.Details(
                job.startTime(),
                end == null ? null : end.time(),
                // Each failed pod was an attempt; so is the one that went well, or was cut short.
                stage == Stage.FAILED || job.retryDue() ? Math.max(1, job.failedPods()) : job.failedPods() + 1,
                new Ids(
                        null,
                        YuniKornIds.expectedId(meta.namespace(), job.spec().template())),
                end != null && stage == Stage.FAILED ? end.message() : null);
        return Definition.of(
                AppRef.of(GroupKind.JOB, meta.name()),
                meta.controller().map(Meta.Owner::application).orElse(null),
                end == null ? active : end.state(),
                new RunStatus(stage, null, details));
    }

    static Definition cronJob(Meta meta, CronJobFacts cronJob) {
        return Definition.of(
                AppRef.of(GroupKind.CRON_JOB, meta.name()), null, cronJob.suspend() ? "Suspended" : "Scheduled", null);
    }

    static Submission submission(JobFacts job) {
        return Submission.of(PodSet.ofPods(job.spec().template().spec(), job.podsLeft()))
                .elsewhereIf(job.elsewhere());
    }

    static Submission submission(CronJobFacts cronJob) {
        JobSpec job = cronJob.template();
        return Submission.of(PodSet.ofPods(job.template().spec(), job.podsAtOnce()))
                .asARunOf(GroupKind.JOB, cronJob.exclusive());
    }

    /** What is done of it stays done. */
    static JobFacts applied(JobFacts live, JobFacts manifest) {
        return new JobFacts(
                manifest.spec(),
                manifest.suspend(),
                live.startTime(),
                live.failedPods(),
                live.end(),
                live.failureReason(),
                live.succeededPods(),
                live.retryDue(),
                manifest.elsewhere());
    }
}
