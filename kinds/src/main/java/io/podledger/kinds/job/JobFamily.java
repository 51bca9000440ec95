package io.podledger.kinds.job;

import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import java.util.List;

public final class JobFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.JOB, "v1", "jobs", JobFacts.class, JobReader::job)
                        .contributing(JobRules::job)
                        .with(Trait.APPLICATION)
                        .with(Trait.RUNS)
                        .applying(JobRules::applied)
                        .submitting(JobRules::submission),
                KindSpec.of(GroupKind.CRON_JOB, "v1", "cronjobs", CronJobFacts.class, JobReader::cronJob)
                        .defining(JobRules::cronJob)
                        .with(Trait.SCHEDULE)
                        .submitting(JobRules::submission));
    }
}
