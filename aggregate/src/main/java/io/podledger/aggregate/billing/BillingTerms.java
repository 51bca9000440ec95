package io.podledger.aggregate.billing;

import org.jspecify.annotations.Nullable;

/** What a question is answered under. It travels with the question, so that every partition applies the same. */
public record BillingTerms(Teams teams, @Nullable Prices prices) {
    public static final BillingTerms NONE = new BillingTerms(Teams.NONE, null);
}
