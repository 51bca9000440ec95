package io.podledger.ingest.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckedClockTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    private long truth;
    private long wallAhead;
    private long tickerAhead;
    private long serverAhead;
    private boolean reachable = true;
    private final CheckedClock clock = new CheckedClock(
            () -> START.plusSeconds(truth + wallAhead),
            () -> TimeUnit.SECONDS.toNanos(truth + tickerAhead),
            () -> reachable ? OptionalLong.of(wallAhead - serverAhead) : OptionalLong.empty(),
            0);

    @ParameterizedTest
    @CsvSource({"3000,0,true", "3000,0,false", "-3000,0,true", "-3000,0,false", "3000,3000,true"})
    void shouldKeepTheSteadyTimeThroughALeapAndItsEnd(long leap, long tickersLeap, boolean serverAnswers) {
        reachable = serverAnswers;
        wallAhead = leap;
        tickerAhead = tickersLeap;
        assertKeepsTimeFor(10);
        assertThat(clock.isWrong()).isTrue();

        wallAhead = 0;
        assertKeepsTimeFor(10);
        assertThat(clock.isWrong()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"600", "0"})
    void shouldFollowTheClockAfterThisMachineHasBeenSuspended(long ticked) {
        truth += 600;
        tickerAhead = ticked - 600;

        assertKeepsTimeFor(10);
    }

    @Test
    void shouldNotFollowALeapOfTheApiServersClock() {
        serverAhead = 3000;

        assertKeepsTimeFor(10);
    }

    private void assertKeepsTimeFor(int seconds) {
        for (int i = 0; i < seconds; i++) {
            truth++;
            assertThat(clock.instant()).isEqualTo(START.plusSeconds(truth));
            clock.check();
        }
    }
}
