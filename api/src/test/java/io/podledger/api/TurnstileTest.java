package io.podledger.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TurnstileTest {
    private final Turnstile turnstile = new Turnstile(Duration.ZERO);

    @Test
    void shouldRefuseOneReportTooManyAndHoldUpNothingElse() {
        assertThatThrownBy(() -> duringReports(Turnstile.AT_ONCE, Route.REPORT))
                .hasMessageContaining("already working on 4");
        assertThat(duringReports(Turnstile.AT_ONCE, Route.FIT)).isEqualTo("answered");
        assertThat(duringReports(Turnstile.AT_ONCE - 1, Route.REPORT)).isEqualTo("answered");
    }

    private String duringReports(int running, Route asked) {
        return running == 0
                ? turnstile.pass(asked, () -> "answered")
                : turnstile.pass(Route.REPORT, () -> duringReports(running - 1, asked));
    }
}
