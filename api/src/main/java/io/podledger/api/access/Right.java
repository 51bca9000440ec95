package io.podledger.api.access;

import java.util.Locale;

public enum Right {
    /** To make and release reservations, in the namespaces that it may see. */
    RESERVE,
    /** To be the API server, which calls the webhook. Such a token reads nothing, and its reviews hold room only with {@link #RESERVE}. */
    ADMIT,
    /** To read {@code /metrics}, and nothing else. */
    METRICS;

    /** As a token file has it. */
    public String word() {
        return "+" + name().toLowerCase(Locale.ROOT);
    }
}
