package io.podledger.aggregate.ledger;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Problem;
import io.podledger.model.output.ApplicationRecord;
import io.podledger.model.output.Figures;
import io.podledger.model.rules.Holding;
import org.jspecify.annotations.Nullable;

/**
 * An application, which lasts as long as it has a stored pod or a defining object.
 *
 * @param pods how many are stored, charged or not
 * @param parentByPods its parent by its pods' labels
 */
public record ApplicationEntry(
        AppRef application,
        long pods,
        Amount held,
        Amount placed,
        @Nullable AppRef parentByPods,
        @Nullable Defined defined,
        Stamp stamp) {

    /** What the defining object says. */
    public record Defined(
            String uid,
            @Nullable Long generation,
            @Nullable AppRef parent,
            String state,
            Amount declared,
            Amount recurring,
            @Nullable Problem problem) {}

    static ApplicationEntry empty(AppRef application, Stamp stamp) {
        return new ApplicationEntry(application, 0, Amount.NONE, Amount.NONE, null, null, stamp);
    }

    public Figures figures() {
        return defined == null
                ? Figures.ofApplication(held, placed, Amount.NONE, Amount.NONE)
                : Figures.ofApplication(held, placed, defined.declared, defined.recurring);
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
                application, pods + 1, held.plus(pod.held()), placed.plus(pod.placedAmount()), parent, defined, stamp);
    }

    ApplicationEntry minus(Holding pod) {
        AppRef parent = pods == 1 ? null : parentByPods;
        return new ApplicationEntry(
                application,
                pods - 1,
                held.minus(pod.held()),
                placed.minus(pod.placedAmount()),
                parent,
                defined,
                stamp);
    }

    ApplicationEntry definedBy(@Nullable Defined definition) {
        return new ApplicationEntry(application, pods, held, placed, parentByPods, definition, stamp);
    }

    ApplicationEntry stamped(Stamp changed) {
        return new ApplicationEntry(application, pods, held, placed, parentByPods, defined, changed);
    }
}
