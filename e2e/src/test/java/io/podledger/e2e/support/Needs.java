package io.podledger.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Assumptions;

/** A test that lacks a program is skipped with the reason, except in CI, where it fails. */
public final class Needs {
    private Needs() {}

    public static void that(boolean present, String otherwise) {
        if (!present) {
            assertThat(System.getenv("CI")).as(otherwise).isNull();
            System.err.println("SKIPPED: " + otherwise);
            Assumptions.abort(otherwise);
        }
    }
}
