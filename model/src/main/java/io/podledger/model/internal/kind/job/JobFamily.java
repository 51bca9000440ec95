package io.podledger.model.internal.kind.job;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.CronJobFacts;
import io.podledger.model.facts.JobFacts;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Trait;
import java.util.List;

public final class JobFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.JOB, "v1", "jobs", JobFacts.class, JobReader::job)
                        .meaning(JobRules::job).with(Trait.APPLICATION)
                        .applying(JobRules::applied)
                        .submitting(JobRules::submission),
                KindSpec.of(GroupKind.CRON_JOB, "v1", "cronjobs", CronJobFacts.class, JobReader::cronJob)
                        .defining(JobRules::cronJob)
                        .with(Trait.SCHEDULE)
                        .submitting(JobRules::submission));
    }
}
