package io.podledger.aggregate.sync;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Failure;
import io.podledger.model.Instants;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/** The half-open interval from {@code since} up to {@code until}. */
public record TimeRange(Instant since, Instant until) {
    /** Limits a series or a report: enough for a hundred days by the hour. */
    public static final int MAX_STEPS = 2500;

    public enum Step {
        HOUR,
        DAY,
        WEEK,
        MONTH
    }

    /** For ends that a caller gave, and either of which may be left out. */
    public static void requireInOrder(@Nullable Instant since, @Nullable Instant until) {
        if (since != null && until != null && !since.isBefore(until)) {
            throw Failure.badInput("since must be before until");
        }
    }

    public long millis() {
        return until.toEpochMilli() - since.toEpochMilli();
    }

    public boolean isEmpty() {
        return !since.isBefore(until);
    }

    public TimeRange within(TimeRange other) {
        return new TimeRange(
                since.isAfter(other.since) ? since : other.since, until.isBefore(other.until) ? until : other.until);
    }

    /** The shortest that has both. */
    public TimeRange hull(TimeRange other) {
        return new TimeRange(Instants.earlier(since, other.since), Instants.later(until, other.until));
    }

    /** Cut at each midnight in UTC. */
    public List<TimeRange> byDay() {
        var days = new ArrayList<TimeRange>();
        for (Instant from = since; from.isBefore(until); from = days.get(days.size() - 1).until) {
            days.add(new TimeRange(from, Instants.earlier(until, Instants.nextMidnight(from))));
        }
        return days;
    }

    /** Cut at those instants. */
    public List<TimeRange> cutAt(NavigableSet<Instant> cuts) {
        var pieces = new ArrayList<TimeRange>();
        for (Instant from = since; from.isBefore(until); from = pieces.get(pieces.size() - 1).until) {
            pieces.add(new TimeRange(from, Instants.earlier(until, requireNonNullElse(cuts.higher(from), until))));
        }
        return pieces;
    }

    /** Cut where the zone's hours, days, weeks or months begin. The pieces leave no gap, so they add up exactly. */
    public List<TimeRange> split(@Nullable Step step, ZoneId zone) {
        if (step == null) {
            return List.of(this);
        }
        var pieces = new ArrayList<TimeRange>();
        for (Instant from = since; from.isBefore(until); from = pieces.get(pieces.size() - 1).until) {
            if (pieces.size() == MAX_STEPS) {
                throw Failure.badInput(
                        "that is more than " + MAX_STEPS + " steps: take longer steps, or a shorter window");
            }
            pieces.add(new TimeRange(from, next(from.atZone(zone), step)).within(this));
        }
        return pieces;
    }

    private static Instant next(ZonedDateTime time, Step step) {
        return switch (step) {
            // Not truncatedTo, which goes wrong where the clocks change by half an hour.
            case HOUR ->
                time.toInstant()
                        .plus(Duration.ofHours(1))
                        .minusNanos(time.toLocalTime().toNanoOfDay()
                                % Duration.ofHours(1).toNanos());
            case DAY -> startOf(time.toLocalDate().plusDays(1), time);
            case WEEK -> startOf(time.toLocalDate().with(TemporalAdjusters.next(DayOfWeek.MONDAY)), time);
            case MONTH -> startOf(time.toLocalDate().withDayOfMonth(1).plusMonths(1), time);
        };
    }

    // Where the clocks go back across midnight, a day begins twice.
    private static Instant startOf(LocalDate day, ZonedDateTime after) {
        ZonedDateTime start = day.atStartOfDay(after.getZone());
        return (start.isAfter(after) ? start : start.withLaterOffsetAtOverlap()).toInstant();
    }
}
