package io.podledger.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class QueryLimiterTest {
    private static final Question PLAIN = new Question(Map.of());

    private final QueryLimiter limiter = new QueryLimiter(Duration.ZERO);

    @Test
    void shouldRefuseOneReportTooManyAndHoldUpNothingElse() {
        assertThatThrownBy(() -> duringReports(QueryLimiter.OF_THE_PAST, Route.REPORT))
                .hasMessageContaining("already working on 2");
        assertThat(duringReports(QueryLimiter.OF_THE_PAST, Route.FIT)).isEqualTo("answered");
        assertThat(duringReports(QueryLimiter.OF_THE_PAST - 1, Route.REPORT)).isEqualTo("answered");
    }

    @Test
    void shouldQueueTheShortQuestionsOfThePastApartFromTheReportsAndThePresent() {
        int full = QueryLimiter.SHORT_OF_THE_PAST;
        Supplier<String> earlier =
                () -> limiter.pass(Route.NAMESPACES, new Question(Map.of("at", "1h")), () -> "answered");

        assertThatThrownBy(() -> during(full, Route.COMPLETIONS, earlier)).hasMessageContaining("already working on 6");
        assertThat(during(full, Route.COMPLETIONS, () -> duringReports(0, Route.NAMESPACES)))
                .isEqualTo("answered");
        assertThat(duringReports(QueryLimiter.OF_THE_PAST, Route.COMPLETIONS)).isEqualTo("answered");
    }

    private String duringReports(int running, Route asked) {
        return during(running, Route.REPORT, () -> limiter.pass(asked, PLAIN, () -> "answered"));
    }

    private String during(int running, Route route, Supplier<String> work) {
        return running == 0 ? work.get() : limiter.pass(route, PLAIN, () -> during(running - 1, route, work));
    }
}
