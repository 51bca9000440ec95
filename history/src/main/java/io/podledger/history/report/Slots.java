package io.podledger.history.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.Pieces;
import io.podledger.model.amount.Amount;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Cuts a report's time into slots. SQL adds up milliseconds by slot and amount, and what a millisecond there comes to is exact in Java. */
final class Slots {

    /**
     * All the time of one cluster that is in one step, has one tariff, and is blind or not.
     *
     * @param tariff its place among the report's
     * @param blindTime the share of its step that was blind
     */
    record Slot(String cluster, int step, int tariff, boolean blind, BigDecimal blindTime) {}

    final Pieces pieces = new Pieces();
    private final @Nullable Prices prices;
    private final NavigableSet<Instant> priceChanges;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Slot, Integer> numbers = new HashMap<>();
    private final Map<Instant, Integer> tariffNumbers = new HashMap<>();
    private final List<Tariff> tariffs = new ArrayList<>();

    Slots(@Nullable Prices prices) {
        this.prices = prices;
        this.priceChanges = prices == null ? new TreeSet<>() : prices.changes();
    }

    /** The steps have been cut to what is known of the cluster. */
    void add(String cluster, List<TimeRange> steps, BlindTime blind) {
        var cuts = new TreeSet<>(priceChanges);
        var isBlind = new TreeMap<Instant, Boolean>(Map.of(Instant.MIN, false));
        blind.periods().forEach(period -> isBlind.putAll(Map.of(period.since(), true, period.until(), false)));
        cuts.addAll(isBlind.keySet());
        for (int step = 0; step < steps.size(); step++) {
            BigDecimal share = blind.shareOf(steps.get(step));
            for (TimeRange piece : steps.get(step).cutAt(cuts)) {
                var slot = new Slot(
                        cluster,
                        step,
                        tariffAt(piece.since()),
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

    /** Of an amount multiplied by the milliseconds for which it was placed. */
    Cost costOf(int tariff, Amount placed, @Nullable String nodeClass) {
        return prices == null || placed.isEmpty()
                ? Cost.NONE
                : tariffs.get(tariff).costOf(placed, nodeClass);
    }

    /** What an amount comes to that counts for so long in a slot, and is placed for so long. */
    ReportSum sumOf(Slot slot, Amount amount, long millis, long placedMillis, @Nullable String nodeClass) {
        Amount consumed = amount.times(millis);
        return new ReportSum(
                consumed,
                slot.blind ? consumed : Amount.NONE,
                slot.blindTime,
                costOf(slot.tariff, amount.times(placedMillis), nodeClass),
                Set.of(),
                Amount.NONE);
    }

    private int tariffAt(Instant time) {
        Instant since = requireNonNullElse(priceChanges.floor(time), Instant.MIN);
        if (prices != null && tariffNumbers.putIfAbsent(since, tariffs.size()) == null) {
            tariffs.add(prices.at(since));
        }
        return tariffNumbers.getOrDefault(since, 0);
    }
}
