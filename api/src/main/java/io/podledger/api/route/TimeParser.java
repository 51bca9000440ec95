package io.podledger.api.route;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Failure;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time as people type it. What could mean two things is refused, with the way to say each. */
public final class TimeParser {
    private static final Pattern AGO = Pattern.compile("-?(\\d{1,7}) ?([smhdw])(?: ago)?");
    private static final Pattern CALENDAR = Pattern.compile(
            "(\\d{4}-\\d\\d)(-\\d\\d)?(?:[T ](\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|UTC|[+ -]\\d\\d(?::?\\d\\d)?)?)?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern WORD =
            Pattern.compile("today|yesterday|(this|last)[ -]?(week|month)", Pattern.CASE_INSENSITIVE);

    /** A day, a week or a month. */
    private record Named(LocalDate first, ChronoUnit length) {}

    private TimeParser() {}

    /** The end of the day, week or month that it names, or else the instant. */
    public static Instant endOf(String name, String text, @Nullable ZoneId zone, Instant now) {
        Instant start = parse(name, text, zone, now);
        ZoneId where = requireNonNullElse(zone, ZoneOffset.UTC);
        return named(text.strip(), where, now)
                .map(period ->
                        period.first.plus(1, period.length).atStartOfDay(where).toInstant())
                .orElse(start);
    }

    private static Optional<Named> named(String typed, ZoneId zone, Instant now) {
        Matcher word = WORD.matcher(typed);
        LocalDate today = LocalDate.ofInstant(now, zone);
        if (typed.matches("\\d{4}-\\d\\d(-\\d\\d)?")) {
            boolean month = typed.length() == "2026-03".length();
            return Optional.of(new Named(
                    LocalDate.parse(month ? typed + "-01" : typed), month ? ChronoUnit.MONTHS : ChronoUnit.DAYS));
        } else if (!word.matches()) {
            return Optional.empty();
        } else if (word.group(1) == null) {
            return Optional.of(new Named(today.minusDays(typed.equalsIgnoreCase("today") ? 0 : 1), ChronoUnit.DAYS));
        }
        Named current = word.group(2).equalsIgnoreCase("week")
                ? new Named(today.with(DayOfWeek.MONDAY), ChronoUnit.WEEKS)
                : new Named(today.withDayOfMonth(1), ChronoUnit.MONTHS);
        return Optional.of(
                word.group(1).equalsIgnoreCase("this")
                        ? current
                        : new Named(current.first.minus(1, current.length), current.length));
    }

    /** A day, a week or a month is its start, in UTC if there is no zone. A time of day needs an offset or a zone. */
    public static Instant parse(String name, String text, @Nullable ZoneId zone, Instant now) {
        String typed = text.strip();
        Matcher ago = AGO.matcher(typed);
        Matcher calendar = CALENDAR.matcher(typed);
        Instant time;
        try {
            ZoneId where = requireNonNullElse(zone, ZoneOffset.UTC);
            Optional<Named> period = named(typed, where, now);
            if (typed.equalsIgnoreCase("now")) {
                time = now;
            } else if (period.isPresent()) {
                time = period.get().first.atStartOfDay(where).toInstant();
            } else if (ago.matches()) {
                long[] seconds = {1, 60, 3600, 86_400, 604_800};
                time = now.minusSeconds(Long.parseLong(ago.group(1)) * seconds["smhdw".indexOf(ago.group(2))]);
            } else if (calendar.matches()) {
                time = onCalendar(name, calendar, zone);
            } else if (typed.matches("\\d\\d?[/.-]\\d\\d?[/.-]\\d{2,4}.*")) {
                throw Failure.badInput(
                        name + ": " + typed + " could be day first or month first: write it as 2026-03-01");
            } else {
                throw Failure.badInput(
                        name
                                + " must be a time such as 2026-03-01T03:12:00Z, 2026-03-01, yesterday, last-month, now, or 7d for seven days ago");
            }
        } catch (DateTimeException e) {
            throw Failure.badInput(name + ": there is no such time as " + typed);
        }
        if (time.isBefore(Instant.EPOCH)) {
            throw Failure.badInput(name + ": " + typed + " is before 1970");
        }
        return time.truncatedTo(ChronoUnit.MILLIS);
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text.replace(' ', '+'));
        } catch (DateTimeException e) {
            throw Failure.badInput("zone must be a name such as Europe/Berlin or UTC, or an offset such as +02:00");
        }
    }

    private static Instant onCalendar(String name, Matcher parts, @Nullable ZoneId zone) {
        LocalDate date = LocalDate.parse(parts.group(1) + requireNonNullElse(parts.group(2), "-01"));
        String clock = parts.group(3);
        LocalDateTime local = date.atTime(LocalTime.parse(clock.indexOf(':') == 1 ? "0" + clock : clock));
        if (parts.group(4) != null) {
            // In a URL an unescaped plus arrives as a space.
            return local.toInstant(ZoneOffset.of(
                    parts.group(4).toUpperCase(Locale.ROOT).replace("UTC", "Z").replace(' ', '+')));
        } else if (zone == null) {
            throw Failure.badInput(name + ": " + parts.group()
                    + " is in no particular zone: add Z or an offset, or name the zone with --zone or ?zone=");
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw Failure.badInput(name + ": the clocks skipped " + parts.group() + " in " + zone);
        } else if (offsets.size() > 1) {
            throw Failure.badInput(name + ": " + parts.group() + " came twice in " + zone + ": add " + offsets.get(0)
                    + " or " + offsets.get(1));
        }
        return local.toInstant(offsets.get(0));
    }
}
