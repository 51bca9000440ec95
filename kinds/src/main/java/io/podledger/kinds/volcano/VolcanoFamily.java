package io.podledger.kinds.volcano;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import java.util.List;

public final class VolcanoFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        GroupKind job = GroupKind.parse("Job.batch.volcano.sh");
        return List.of(
                BatchKinds.job(job, "v1alpha1", "jobs", VolcanoReader::read),
                BatchKinds.schedule(
                                GroupKind.parse("CronJob.batch.volcano.sh"),
                                "v1alpha1",
                                "cronjobs",
                                job,
                                VolcanoReader::schedule)
                        .with(Trait.DECLARABLE));
    }
}
