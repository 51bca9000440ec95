package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Reservation;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.quota.QuotaUse;
import org.jspecify.annotations.Nullable;

/**
 * The part of an application's figures that no pod stands behind.
 *
 * @param team what its object, or its reservation, names
 * @param asked all that it declares, if it is a parent
 */
public record Unstarted(@Nullable String team, Figures figures, QuotaUse pending, Amount asked) {

    static final Unstarted NONE = new Unstarted(null, Figures.NONE, QuotaUse.NONE, Amount.NONE);

    public static Unstarted of(@Nullable ApplicationEntry application) {
        if (application == null) {
            return NONE;
        }
        ApplicationEntry.Defined defined = application.defined();
        Reservation reservation = application.reservation();
        if (reservation == null
                && (defined == null
                        || (defined.declared() == null && defined.recurring().isEmpty()))) {
            return NONE;
        }
        Figures all = application.figures();
        return new Unstarted(
                defined == null ? requireNonNull(reservation).team() : defined.team(),
                new Figures(
                        Amount.NONE,
                        Amount.NONE,
                        all.declared(),
                        all.committed().minus(all.held()),
                        all.recurring()),
                application.pendingIf(application.declared()),
                application.branch() != null && application.branch().hasTree() ? application.asked() : Amount.NONE);
    }
}
