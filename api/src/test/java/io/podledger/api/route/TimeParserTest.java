package io.podledger.api.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.model.Failure;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeParserTest {
    private static final Instant NOW = Instant.parse("2026-06-10T12:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "2026-03-01T03:12:00Z,,2026-03-01T03:12:00Z",
        "2026-03-01T03:12:00.5+02:00,Asia/Tokyo,2026-03-01T01:12:00.500Z",
        "2026-03-01T03:12:00 02:00,,2026-03-01T01:12:00Z",
        "2026-03-01 3:12 UTC,,2026-03-01T03:12:00Z",
        "2026-03-01,,2026-03-01T00:00:00Z",
        "2026-03,Europe/Berlin,2026-02-28T23:00:00Z",
        "2026-03-01 03:12,Europe/Berlin,2026-03-01T02:12:00Z",
        "7d,,2026-06-03T12:00:00Z",
        "90m ago,,2026-06-10T10:30:00Z",
        "now,,2026-06-10T12:00:00Z",
        "Today,Pacific/Kiritimati,2026-06-10T10:00:00Z",
        "yesterday,,2026-06-09T00:00:00Z",
        "last week,,2026-06-01T00:00:00Z",
        "this-month,Europe/Berlin,2026-05-31T22:00:00Z",
        "last-month,,2026-05-01T00:00:00Z"
    })
    void shouldReadATimeAsTyped(String text, ZoneId zone, Instant time) {
        assertThat(TimeParser.parse("at", text, zone, NOW)).isEqualTo(time);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-01 03:12,,in no particular zone",
        "2026-10-25 02:30,Europe/Berlin,came twice in Europe/Berlin: add +02:00 or +01:00",
        "2026-03-29 02:30,Europe/Berlin,the clocks skipped",
        "01/02/2026,,day first or month first",
        "2026-02-30,,no such time",
        "9999999w,,before 1970",
        "1M,,must be a time"
    })
    void shouldRefuseWhatIsAmbiguousOrImpossible(String text, ZoneId zone, String message) {
        assertThatThrownBy(() -> TimeParser.parse("at", text, zone, NOW))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "yesterday,yesterday,2026-06-09T22:00:00Z",
        "yesterday,today,2026-06-09T22:00:00Z",
        "last-month,last-month,2026-05-31T22:00:00Z",
        "2026-03-29,2026-03-29,2026-03-29T22:00:00Z",
        "2026-02,2026-02,2026-02-28T23:00:00Z",
        "2026-03-01,2026-03-02,2026-03-01T23:00:00Z",
        "1h,1h,2026-06-10T11:00:00Z"
    })
    void shouldTakeAWindowUntilItsOwnDayOrMonthForAllOfThat(String since, String until, Instant end) {
        var window = new Question(Map.of("since", since, "until", until, "zone", "Europe/Berlin"));

        assertThat(window.time("until", NOW)).isEqualTo(end);
    }
}
