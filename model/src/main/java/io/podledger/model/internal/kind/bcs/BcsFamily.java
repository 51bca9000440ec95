package io.podledger.model.internal.kind.bcs;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.BcsApplicationFacts;
import io.podledger.model.facts.BcsTaskGroupFacts;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Meaning;
import io.podledger.model.internal.kind.Trait;
import java.util.List;

public final class BcsFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.BCS_TASK_GROUP, "v2", "taskgroups", BcsTaskGroupFacts.class, BcsReader::taskGroup)
                        .meaning((meta, taskGroup) -> Meaning.holding(BcsRules.holding(taskGroup), null))
                        .with(Trait.HOLDS),
                KindSpec.of(
                                GroupKind.BCS_APPLICATION,
                                "v2",
                                "applications",
                                BcsApplicationFacts.class,
                                BcsReader::application)
                        .defining(BcsRules::application));
    }
}
