package io.podledger.history.past;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Sql;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.amount.Units;
import io.podledger.model.span.Span;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A namespace's figures over time, for a chart. */
public final class HistoryQueries {

    private static final int DECIMALS = 6;

    /** Each figure is the mean over the range, keyed as an amount is. It is rounded up, so that a short pod is not missed. */
    public record Point(
            @JsonUnwrapped TimeRange range,
            Map<String, BigDecimal> held,
            Map<String, BigDecimal> placed,
            Map<String, BigDecimal> committed) {}

    /** It is partial if it covers less than was asked for. */
    public record Series(
            String cluster,
            String namespace,
            @JsonUnwrapped TimeRange range,
            boolean partial,
            List<Point> items,
            List<BlindTime.Period> blindIntervals) {}

    private HistoryQueries() {}

    /** With no start, the last day; with no end, up to what is known. */
    public static Found<Series> history(
            Past past, NamespaceKey key, @Nullable Instant since, @Nullable Instant until, int points) {
        TimeRange.requireInOrder(since, until);
        ClusterPast cluster = past.of(key);
        TimeRange known = cluster.known();
        Instant end = requireNonNullElse(until, known.until());
        TimeRange asked = since == null
                ? new TimeRange(end.minus(Duration.ofDays(1)), end).within(new TimeRange(known.since(), end))
                : new TimeRange(since, end);
        TimeRange range = asked.within(known);
        if (range.isEmpty() && !asked.equals(known)) {
            cluster.requireKnown(end.isAfter(known.since()) ? asked.since() : end.minusMillis(1));
        }
        List<TimeRange> parts = divide(range, points);
        List<Figures> sums = sums(past, key, parts);
        List<Point> items = IntStream.range(0, parts.size())
                .filter(i -> cluster.whyUnwatched(key.namespace(), parts.get(i)).isEmpty())
                .mapToObj(i -> new Point(
                        parts.get(i),
                        mean(sums.get(i).held(), parts.get(i)),
                        mean(sums.get(i).placed(), parts.get(i)),
                        mean(sums.get(i).committed(), parts.get(i))))
                .toList();
        return new Found<>(
                new Series(
                        key.cluster(),
                        key.namespace(),
                        range,
                        !range.equals(asked)
                                || cluster.whyUnwatched(key.namespace(), range).isPresent(),
                        items,
                        cluster.blind(range, Basis.COMMITTED::restsOn).periods()),
                cluster.freshness(key.namespace()));
    }

    /** As amounts multiplied by milliseconds. */
    private static List<Figures> sums(Past past, NamespaceKey key, List<TimeRange> parts) {
        var pieces = new Pieces();
        IntStream.range(0, parts.size()).forEach(i -> pieces.add(i, key.cluster(), parts.get(i)));
        var sums = new ArrayList<>(Collections.nCopies(parts.size(), Figures.NONE));
        past.session()
                .forEach(
                        Sql.of(
                                "SELECT slot, type, amount, sum(?)::BIGINT, sum(?)::BIGINT FROM ? GROUP BY ALL",
                                Pieces.MILLIS,
                                Pieces.PLACED_MILLIS,
                                pieces.join(past.session(), Basis.COMMITTED::has, past.visible(key))),
                        row -> {
                            Span.Type type = Columns.typeOf(row.getString(2));
                            Amount amount = Columns.amountOf(row.getString(3));
                            sums.set(
                                    row.getInt(1),
                                    sums.get(row.getInt(1))
                                            .plus(type.figuresOf(amount.times(row.getLong(4) - row.getLong(5)), false))
                                            .plus(type.figuresOf(amount.times(row.getLong(5)), true)));
                        });
        return sums;
    }

    /** Millicores and bytes are fine enough as they are. What is counted in units has decimals. */
    private static Map<String, BigDecimal> mean(Amount milliseconds, TimeRange range) {
        var means = new TreeMap<String, BigDecimal>();
        milliseconds.asMap().forEach((key, sum) -> {
            BigDecimal mean = new BigDecimal(sum)
                    .divide(
                            BigDecimal.valueOf(range.millis()),
                            key.endsWith(".millicpu") || Units.isBytes(key) ? 0 : DECIMALS,
                            RoundingMode.UP)
                    .min(new BigDecimal(Amount.CAP))
                    .stripTrailingZeros();
            means.put(key, mean.setScale(Math.max(0, mean.scale()), RoundingMode.UNNECESSARY));
        });
        return means;
    }

    private static List<TimeRange> divide(TimeRange range, int points) {
        return IntStream.range(0, points)
                .mapToObj(i -> new TimeRange(
                        range.since().plusMillis(range.millis() * i / points),
                        range.since().plusMillis(range.millis() * (i + 1) / points)))
                .filter(piece -> !piece.isEmpty())
                .toList();
    }
}
