package io.podledger.aggregate.query.report;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/** Prices accounts over some steps, each cut where a rate changes. */
public final class Pricing {
    private record Piece(int step, Tariff tariff) {}

    private final List<TimeRange> spans = new ArrayList<>();
    private final List<Piece> pieces = new ArrayList<>();
    private final int steps;

    /** With no prices, everything costs nothing, and no account is read. */
    public Pricing(@Nullable Prices prices, List<TimeRange> steps) {
        this.steps = steps.size();
        if (prices == null) {
            return;
        }
        NavigableSet<Instant> changes = prices.changes();
        var tariffs = new HashMap<Instant, Tariff>();
        for (int step = 0; step < steps.size(); step++) {
            TimeRange whole = steps.get(step);
            for (Instant from = whole.since();
                    from.isBefore(whole.until());
                    from = spans.get(spans.size() - 1).until()) {
                spans.add(new TimeRange(from, requireNonNullElse(changes.higher(from), Instant.MAX)).within(whole));
                pieces.add(new Piece(
                        step,
                        tariffs.computeIfAbsent(requireNonNullElse(changes.floor(from), Instant.MIN), prices::at)));
            }
        }
    }

    /** Of what it had placed, for each step. */
    public List<Cost> costOf(ClusterHistory.Line line, @Nullable String nodeClass) {
        var costs = new ArrayList<>(Collections.nCopies(steps, Cost.NONE));
        List<Amount> placed = line.consumed(spans, Balance.Basis.PLACED);
        for (int i = 0; i < placed.size(); i++) {
            Piece piece = pieces.get(i);
            if (!placed.get(i).isEmpty()) {
                costs.set(
                        piece.step,
                        piece.tariff.costOf(placed.get(i), nodeClass).plus(costs.get(piece.step)));
            }
        }
        return costs;
    }
}
