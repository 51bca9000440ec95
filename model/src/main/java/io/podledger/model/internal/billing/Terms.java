package io.podledger.model.internal.billing;

import org.jspecify.annotations.Nullable;

/** What a question is answered under. It travels with the question, so that every partition applies the same. */
public record Terms(Teams teams, @Nullable Prices prices) {
    public static final Terms NONE = new Terms(Teams.NONE, null);
}
