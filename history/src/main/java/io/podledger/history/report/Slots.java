package io.podledger.history.report;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.Past;
import io.podledger.history.past.Pieces;
import io.podledger.history.past.Tariffs;
import io.podledger.history.table.Sql;
import io.podledger.model.amount.Amount;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Cuts a report's time into slots. SQL adds up milliseconds by slot and amount, and what a millisecond there comes to is exact in Java. */
final class Slots {
    /**
     * All the time of one cluster that is in one step and one period, and is blind or not.
     *
     * @param period its place among the report's
     * @param blindTime the share of its step that was blind
     */
    record Slot(String cluster, int step, int period, boolean blind, BigDecimal blindTime) {}

    /** A time in which a cluster has one tariff, and the teams file says the same. {@code within} is any instant of it. */
    record Period(String cluster, Instant within, Tariff tariff) {}

    final Pieces pieces = new Pieces();
    private final Past past;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Slot, Integer> numbers = new HashMap<>();
    private final List<Period> periods = new ArrayList<>();

    Slots(Past past) {
        this.past = past;
    }

    /** The steps have been cut to what is covered of the cluster. */
    void add(String cluster, TimeRange covered, List<TimeRange> steps, BlindTime blind) {
        var tariffs = new Tariffs(past, List.of(cluster), covered, Sql.TRUE);
        var cuts = new TreeSet<>(tariffs.changes(cluster));
        cuts.addAll(past.router().terms().teams().changes());
        var periodsSince = new TreeMap<Instant, Integer>();
        for (TimeRange period : covered.cutAt(cuts)) {
            periodsSince.put(period.since(), periods.size());
            periods.add(new Period(cluster, period.since(), tariffs.at(cluster, period.since())));
        }
        var isBlind = new TreeMap<Instant, Boolean>(Map.of(Instant.MIN, false));
        blind.periods().forEach(period -> isBlind.putAll(Map.of(period.since(), true, period.until(), false)));
        cuts.addAll(isBlind.keySet());
        for (int step = 0; step < steps.size(); step++) {
            BigDecimal share = blind.shareOf(steps.get(step));
            for (TimeRange piece : steps.get(step).cutAt(cuts)) {
                var slot = new Slot(
                        cluster,
                        step,
                        requireNonNull(periodsSince.floorEntry(piece.since())).getValue(),
                        requireNonNull(isBlind.floorEntry(piece.since())).getValue(),
                        share);
                if (numbers.putIfAbsent(slot, slots.size()) == null) {
                    slots.add(slot);
                }
                pieces.add(requireNonNull(numbers.get(slot)), cluster, piece);
            }
        }
    }

    List<Slot> all() {
        return slots;
    }

    int numberOf(Slot slot) {
        return requireNonNull(numbers.get(slot));
    }

    Period period(int number) {
        return periods.get(number);
    }

    /** What an amount comes to that counts for so long in a slot, and is placed for so long. */
    ReportSum sumOf(Slot slot, Amount amount, long millis, long placedMillis, @Nullable String nodeClass) {
        Tariff tariff = period(slot.period).tariff;
        Amount consumed = tariff.withCards(amount.times(millis), nodeClass);
        return new ReportSum(
                consumed,
                slot.blind ? consumed : Amount.NONE,
                slot.blindTime,
                tariff.costOf(amount.times(placedMillis), nodeClass),
                Set.of(),
                Amount.NONE);
    }
}
