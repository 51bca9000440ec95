package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Problem;
import io.podledger.model.output.ApplicationRecord;
import io.podledger.model.output.Figures;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import io.podledger.model.rules.Ids;
import java.util.Objects;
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

    static ApplicationEntry empty(AppRef application, Stamp stamp) {
        return new ApplicationEntry(
                application, 0, Amount.NONE, Amount.NONE, QuotaUse.NONE, null, Ids.NONE, null, stamp);
    }

    public @Nullable Declared declared() {
        return defined == null ? null : defined.declared;
    }

    @Nullable
    String team() {
        return defined == null ? null : defined.team;
    }

    public Figures figures() {
        Declared declared = declared();
        return Figures.ofApplication(
                held,
                placed,
                declared == null ? Amount.NONE : declared.total(),
                defined == null ? Amount.NONE : defined.recurring);
    }

    /** The part of its figures that no pod stands behind, and so goes by its defining object's team. */
    Figures beyondPods() {
        Declared declared = declared();
        Amount asked = declared == null ? Amount.NONE : declared.total();
        return new Figures(
                Amount.NONE, Amount.NONE, asked, asked.beyond(held), defined == null ? Amount.NONE : defined.recurring);
    }

    /** Whether it is the first of a new object, or of an edit to one: a scheduler waits for that record's position. */
    boolean isNewVersionOf(ApplicationEntry earlier) {
        Defined was = earlier.defined;
        return defined != null
                && (was == null || !was.uid.equals(defined.uid) || !Objects.equals(was.generation, defined.generation));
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

    boolean exists() {
        return pods > 0 || defined != null;
    }

    ApplicationEntry plus(Holding pod) {
        AppRef parent = pod.parent() == null ? parentByPods : pod.parent();
        return new ApplicationEntry(
                application,
                pods + 1,
                held.plus(pod.held()),
                placed.plus(pod.placedAmount()),
                podUse.plus(pod.quotaUse()),
                parent,
                requireNonNullElse(pod.ids(), ids),
                defined,
                stamp);
    }

    ApplicationEntry minus(Holding pod) {
        AppRef parent = pods == 1 ? null : parentByPods;
        return new ApplicationEntry(
                application,
                pods - 1,
                held.minus(pod.held()),
                placed.minus(pod.placedAmount()),
                podUse.minus(pod.quotaUse()),
                parent,
                ids,
                defined,
                stamp);
    }

    ApplicationEntry definedBy(@Nullable Defined definition) {
        return new ApplicationEntry(application, pods, held, placed, podUse, parentByPods, ids, definition, stamp);
    }

    ApplicationEntry stamped(Stamp changed) {
        return new ApplicationEntry(application, pods, held, placed, podUse, parentByPods, ids, defined, changed);
    }
}
