package io.podledger.aggregate.query;

import io.podledger.aggregate.internal.sync.BlindTime;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.ledger.Balance;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.model.Amount;
import io.podledger.model.NamespaceKey;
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
    public record Point(@JsonUnwrapped Span span, Amount held, Amount placed, Amount committed) {}

    /**
     * The series.
     *
     * @param partial it covers less than was asked for
     */
    public record History(
            String cluster,
            String namespace,
            @JsonUnwrapped Span span,
            boolean partial,
            List<Point> items,
            List<BlindTime.Period> blindIntervals) {}

    private final Books books;

    public HistoryQueries(Books books) {
        this.books = books;
    }

    /** With no start, the last day; with no end, up to what is known. */
    public Found<History> history(NamespaceKey key, @Nullable Instant since, @Nullable Instant until, int points) {
        return books.inHistoryOf(key, past -> {
            Span known = past.known(books.now());
            Instant end = requireNonNullElse(until, known.until());
            Span asked = since == null
                    ? new Span(end.minus(Duration.ofDays(1)), end).within(new Span(known.since(), end))
                    : new Span(since, end);
            Span span = asked.within(known);
            if (span.isEmpty() && !asked.equals(known)) {
                past.requireKnown(end.isAfter(known.since()) ? asked.since() : end.minusMillis(1), books.now());
            }
            List<Span> pieces = divide(span, points);
            var sums = new EnumMap<Balance.Basis, Amount[]>(Balance.Basis.class);
            for (Balance.Basis basis : Balance.Basis.values()) {
                Amount[] sum = Collections.nCopies(pieces.size(), Amount.NONE).toArray(Amount[]::new);
                past.forEach(Subject.Type.TEAM, key.namespace(), span.since(), line -> {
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
                    span,
                    !span.equals(asked)
                            || past.whyUnwatched(key.namespace(), span).isPresent(),
                    items,
                    BlindTime.of(past.blind(span, Past.kindsBehind(Balance.Basis.COMMITTED))).periods());
        });
    }

    private static List<Span> divide(Span span, int points) {
        long millis = Duration.between(span.since(), span.until()).toMillis();
        return IntStream.range(0, points)
                .mapToObj(i -> new Span(
                        span.since().plusMillis(millis * i / points),
                        span.since().plusMillis(millis * (i + 1) / points)))
                .filter(piece -> !piece.isEmpty())
                .toList();
    }
}
