package io.podledger.history.past;

import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Session;
import io.podledger.history.table.SpanTable;
import io.podledger.history.table.Sql;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Stretches of time, each cut at midnight as spans are, so that SQL can match the two by day. A piece's {@code slot} says which sum its
 * time goes into.
 */
public final class Pieces {

    /** Of a span that has been joined to a piece: for how many milliseconds it lasted there, and for how many it was placed. */
    public static final Sql MILLIS = Sql.of("(least(until, hi) - greatest(since, lo))");

    public static final Sql PLACED_MILLIS = Sql.of(
            "(CASE WHEN placed_at IS NULL THEN 0 ELSE greatest(0, least(until, hi) - greatest(since, placed_at, lo)) END)");

    private record Piece(int slot, String cluster, TimeRange range) {}

    private final List<Piece> pieces = new ArrayList<>();

    public void add(int slot, String cluster, TimeRange range) {
        range.byDay().forEach(day -> pieces.add(new Piece(slot, cluster, day)));
    }

    /** The spans of some types, each with every piece that it overlaps. */
    public Sql join(Session session, Predicate<Span.Type> types, Sql wanted) {
        session.table(
                "pieces",
                "slot INTEGER, cluster VARCHAR, day INTEGER, lo BIGINT, hi BIGINT",
                pieces,
                (row, piece) -> row.append(piece.slot)
                        .append(piece.cluster)
                        .append(Columns.dayOf(piece.range.since()))
                        .append(piece.range.since().toEpochMilli())
                        .append(piece.range.until().toEpochMilli()));
        TimeRange all = pieces.stream()
                .map(Piece::range)
                .reduce(TimeRange::hull)
                .orElse(new TimeRange(Instant.EPOCH, Instant.EPOCH));
        return Sql.of(
                "(SELECT * FROM ? JOIN pieces USING (cluster, day) WHERE since < hi AND until > lo)",
                SpanTable.within(all, types, wanted));
    }
}
