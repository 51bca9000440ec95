package io.podledger.kinds.bcs;

import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import java.util.List;

public final class BcsFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.BCS_TASK_GROUP, "v2", "taskgroups", BcsTaskGroupFacts.class, BcsReader::taskGroup)
                        .contributing((meta, taskGroup) -> Contribution.holding(BcsRules.holding(taskGroup), null))
                        .with(Trait.HOLDS),
                KindSpec.of(
                                GroupKind.BCS_APPLICATION,
                                "v2",
                                "applications",
                                BcsApplicationFacts.class,
                                BcsReader::application)
                        .defining(BcsRules::application)
                        .with(Trait.RUNS));
    }
}
