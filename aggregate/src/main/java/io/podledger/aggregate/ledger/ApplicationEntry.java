package io.podledger.aggregate.ledger;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Problem;
import io.podledger.model.output.ApplicationRecord;
import io.podledger.model.output.Figures;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Ids;
import org.jspecify.annotations.Nullable;

/**
 * An application, which lasts as long as it has a stored pod or a defining object.
 *
 * @param pods how many are stored, charged or not
 * @param podUse what its pods count against quotas
 * @param parentByPods its parent by its pods' labels
 * @param ids what its latest pod called it; kept when the pods go, since the run may end after them
 */
public record ApplicationEntry(
        AppRef application,
        long pods,
        Amount held,
        Amount placed,
        QuotaUse podUse,
        @Nullable AppRef parentByPods,
        Ids ids,
        @Nullable Defined defined,
        Stamp stamp) {

    /** What the defining object says. */
    public record Defined(
            String uid,
            @Nullable Long generation,
            @Nullable AppRef parent,
            String state,
            @Nullable Declared declared,
            Amount recurring,
            Definition.@Nullable Scale scale,
            @Nullable Problem problem,
            @Nullable String team) {}

    public @Nullable Declared declared() {
        return defined == null ? null : defined.declared;
    }

    public Figures figures() {
        Declared declared = declared();
        return Figures.ofApplication(
                held,
                placed,
                declared == null ? Amount.NONE : declared.total(),
                defined == null ? Amount.NONE : defined.recurring);
    }

    /** Its pods, and those that it has yet to create. */
    public QuotaUse quotaUse() {
        Declared declared = declared();
        return declared == null ? podUse : podUse.plus(declared.pendingBeyond(held));
    }

    public @Nullable AppRef parent() {
        return defined != null && defined.parent != null ? defined.parent : parentByPods;
    }

    public ApplicationRecord toRecord(NamespaceKey key) {
        return new ApplicationRecord(
                key.cluster(),
                key.namespace(),
                application.group(),
                application.kind(),
                application.name(),
                defined == null ? null : defined.uid,
                defined == null ? null : defined.generation,
                defined == null ? null : defined.state,
                parent(),
                defined == null ? null : defined.scale,
                figures().capped(),
                defined == null ? null : defined.problem,
                stamp.time(),
                stamp.position());
    }
}
