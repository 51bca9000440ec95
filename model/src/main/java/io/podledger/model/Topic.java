package io.podledger.model;

import java.util.Locale;

/** The topics, without their prefix. */
public enum Topic {
    EVENTS,
    INGESTERS,
    NAMESPACES,
    APPLICATIONS,
    COMPLETIONS,
    HEARTBEATS,
    REJECTED,
    SAMPLES,
    RECOMMENDATIONS,
    SPANS;

    public String named(String prefix) {
        return prefix + name().toLowerCase(Locale.ROOT);
    }
}
