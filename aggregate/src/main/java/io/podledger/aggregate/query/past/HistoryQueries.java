package io.podledger.aggregate.query.past;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A namespace's figures over time, for a chart. */
public final class HistoryQueries {
    /** Each figure is the mean over the span, rounded up, so that a short pod is neither missed nor doubled. */
    public record Point(@JsonUnwrapped TimeRange range, Amount held, Amount placed, Amount committed) {}

    /**
     * The series.
     *
     * @param partial it covers less than was asked for
     */
    public record History(
            String cluster,
            String namespace,
            @JsonUnwrapped TimeRange range,
            boolean partial,
            List<Point> items,
            List<BlindTime.Period> blindIntervals) {}

    private final QueryRouter router;

    public HistoryQueries(QueryRouter router) {
        this.router = router;
    }

    /** With no start, the last day; with no end, up to what is known. */
    public Found<History> history(NamespaceKey key, @Nullable Instant since, @Nullable Instant until, int points) {
        return router.inHistoryOf(key, past -> {
            TimeRange known = past.known(router.now());
            Instant end = requireNonNullElse(until, known.until());
            TimeRange asked = since == null
                    ? new TimeRange(end.minus(Duration.ofDays(1)), end).within(new TimeRange(known.since(), end))
                    : new TimeRange(since, end);
            TimeRange range = asked.within(known);
            if (range.isEmpty() && !asked.equals(known)) {
                past.requireKnown(end.isAfter(known.since()) ? asked.since() : end.minusMillis(1), router.now());
            }
            List<TimeRange> pieces = divide(range, points);
            var sums = new EnumMap<Balance.Basis, Amount[]>(Balance.Basis.class);
            for (Balance.Basis basis : Balance.Basis.values()) {
                Amount[] sum = Collections.nCopies(pieces.size(), Amount.NONE).toArray(Amount[]::new);
                past.forEach(Subject.Type.TEAM, key.namespace(), range.since(), line -> {
                    List<Amount> consumed = line.consumed(pieces, basis);
                    Arrays.setAll(sum, i -> sum[i].plus(consumed.get(i)));
                });
                sums.put(basis, sum);
            }
            BiFunction<Balance.Basis, Integer, Amount> mean = (basis, i) -> requireNonNull(sums.get(basis))[i]
                    .dividedUp(Duration.between(
                                    pieces.get(i).since(), pieces.get(i).until())
                            .toMillis())
                    .capped();
            List<Point> items = IntStream.range(0, pieces.size())
                    .filter(i ->
                            past.whyUnwatched(key.namespace(), pieces.get(i)).isEmpty())
                    .mapToObj(i -> new Point(
                            pieces.get(i),
                            mean.apply(Balance.Basis.HELD, i),
                            mean.apply(Balance.Basis.PLACED, i),
                            mean.apply(Balance.Basis.COMMITTED, i)))
                    .toList();
            return new History(
                    key.cluster(),
                    key.namespace(),
                    range,
                    !range.equals(asked)
                            || past.whyUnwatched(key.namespace(), range).isPresent(),
                    items,
                    BlindTime.of(past.blind(range, ClusterHistory.kindsBehind(Balance.Basis.COMMITTED)))
                            .periods());
        });
    }

    private static List<TimeRange> divide(TimeRange range, int points) {
        long millis = Duration.between(range.since(), range.until()).toMillis();
        return IntStream.range(0, points)
                .mapToObj(i -> new TimeRange(
                        range.since().plusMillis(millis * i / points),
                        range.since().plusMillis(millis * (i + 1) / points)))
                .filter(piece -> !piece.isEmpty())
                .toList();
    }
}
