package io.podledger.kinds.bcs;

import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.RunStatus.Stage;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.Resources;
import io.podledger.model.output.Scale;
import io.podledger.model.quota.QuotaKeys;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** BlueKing BCS applications, and the TaskGroups that stand in for their pods. */
final class BcsRules {
    private static final Set<String> ENDED = Set.of("Finish", "Error", "Failed", "Killed", "Lost");

    private BcsRules() {}

    static Holding holding(BcsTaskGroupFacts taskGroup) {
        Amount held = QuotaKeys.amountOf(new Resources(taskGroup.requests(), Map.of()))
                .plus(Amount.ONE_POD);
        return new Holding(
                AppRef.of(GroupKind.BCS_APPLICATION, Names.coerce(taskGroup.appId())),
                null,
                null,
                ENDED.contains(taskGroup.status()) ? Amount.NONE : held,
                taskGroup.hostName() != null || !taskGroup.status().equals("Staging"),
                null,
                null,
                Amount.NONE,
                null,
                null);
    }

    static Definition application(Meta meta, BcsApplicationFacts facts) {
        Stage stage = switch (facts.status()) {
            case "Finish" -> Stage.SUCCEEDED;
            case "Error" -> Stage.FAILED;
            default -> Stage.STARTED;
        };
        // The status is part of the spec, so each change of it is a new revision.
        Instant updated = facts.updateTime();
        String revision = RunStatus.Rerun.revisionOf(meta) + (updated == null ? "" : "-" + updated.getEpochSecond());
        var details = new RunStatus.Details(
                stage.isFinal() ? null : updated,
                updated,
                null,
                Ids.NONE,
                stage == Stage.FAILED ? facts.message() : null);
        return Definition.of(
                        AppRef.of(GroupKind.BCS_APPLICATION, meta.name()),
                        null,
                        facts.status(),
                        new RunStatus(stage, new RunStatus.Rerun(revision, null, 0), details))
                .scaled(new Scale(facts.instances(), List.of()));
    }
}
