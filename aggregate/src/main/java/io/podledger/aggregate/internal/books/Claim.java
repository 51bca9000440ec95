package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.model.Amount;
import io.podledger.model.output.Figures;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.rules.Declared;
import org.jspecify.annotations.Nullable;

/** The part of an application's figures that no pod stands behind, and so goes by its defining object's team. */
record Claim(@Nullable String team, Figures figures, QuotaUse pending) {
    static final Claim NONE = new Claim(null, Figures.NONE, QuotaUse.NONE);

    static Claim of(@Nullable ApplicationEntry application) {
        ApplicationEntry.Defined defined = application == null ? null : application.defined();
        if (application == null
                || defined == null
                || (defined.declared() == null && defined.recurring().isEmpty())) {
            return NONE;
        }
        Declared declared = defined.declared();
        Amount asked = application.figures().declared();
        return new Claim(
                defined.team(),
                new Figures(Amount.NONE, Amount.NONE, asked, asked.beyond(application.held()), defined.recurring()),
                declared == null ? QuotaUse.NONE : declared.pendingBeyond(application.covered()));
    }
}
