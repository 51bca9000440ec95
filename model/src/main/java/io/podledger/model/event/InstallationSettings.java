package io.podledger.model.event;

import io.podledger.model.Schema;
import io.podledger.model.Versioned;

/** The record of the {@code ingesters} topic that has what every {@code serve} must agree on. */
@Schema(1)
public record InstallationSettings(int historyDays) implements Versioned {
    /** No cluster's name has a slash. */
    public static final String KEY = "/settings";
}
