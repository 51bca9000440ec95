package io.podledger.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.api.route.Route;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class QueryLimiterTest {
    private final QueryLimiter limiter = new QueryLimiter(Duration.ZERO);

    @Test
    void shouldRefuseOneReportTooManyAndHoldUpNothingElse() {
        assertThatThrownBy(() -> duringReports(QueryLimiter.OF_THE_PAST, Route.REPORT))
                .hasMessageContaining("already working on 2");
        assertThat(duringReports(QueryLimiter.OF_THE_PAST, Route.FIT)).isEqualTo("answered");
        assertThat(duringReports(QueryLimiter.OF_THE_PAST - 1, Route.REPORT)).isEqualTo("answered");
    }

    private String duringReports(int running, Route asked) {
        return running == 0
                ? limiter.pass(asked, () -> "answered")
                : limiter.pass(Route.REPORT, () -> duringReports(running - 1, asked));
    }
}
