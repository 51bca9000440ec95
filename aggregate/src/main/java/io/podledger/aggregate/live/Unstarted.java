package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Reservation;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.quota.QuotaUse;
import org.jspecify.annotations.Nullable;

/** The part of an application's figures that no pod stands behind, and so goes by its defining object's team. */
record Unstarted(@Nullable String team, Figures figures, QuotaUse pending) {
    static final Unstarted NONE = new Unstarted(null, Figures.NONE, QuotaUse.NONE);

    static Unstarted of(@Nullable ApplicationEntry application) {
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
                application.pendingIf(application.declared()));
    }
}
