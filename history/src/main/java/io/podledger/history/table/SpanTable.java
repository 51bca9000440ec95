package io.podledger.history.table;

import io.podledger.aggregate.live.Ownership;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.AppRef;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * The spans. Those that have ended are in {@code spans}, each within one day; the open ones change far more often, and so have a
 * table of their own.
 */
public final class SpanTable {

    /** A span's record, or its tombstone. Of those with one id, the last arrival stands. */
    record Change(String id, int partition, @Nullable Span span, long arrival) {}

    /** In {@code team_from}, for the span's own application. Its name would take as much room again. */
    public static final String OWN_APPLICATION = "";

    private static final String COLUMNS = """
        day INTEGER, since BIGINT, type VARCHAR, cluster VARCHAR, namespace VARCHAR, uid VARCHAR, application VARCHAR, name VARCHAR,
        until BIGINT, placed_at BIGINT, created_at BIGINT, part INTEGER, run VARCHAR, parents VARCHAR, top VARCHAR, parent VARCHAR,
        team VARCHAR, team_from VARCHAR, labels VARCHAR, queue VARCHAR, node_class VARCHAR, amount VARCHAR, since_by VARCHAR,
        placed_at_by VARCHAR, until_by VARCHAR, quota VARCHAR, since_offset BIGINT, placed_at_offset BIGINT, until_offset BIGINT""";

    private static final int AFTER_THE_ID = COLUMNS.split(",", -1).length - 6;

    private SpanTable() {}

    static void create(Session session) {
        session.execute("CREATE TABLE spans (" + COLUMNS + ")");
        session.execute("CREATE TABLE open_spans (" + COLUMNS + ")");
    }

    /** Those of some types that overlap a range, an open one as a piece for each day of it. */
    public static Sql within(TimeRange range, Predicate<Span.Type> types, Sql wanted) {
        return within(range, types, wanted, Sql.TRUE);
    }

    /** The same, but of the ended ones only those of some days. */
    public static Sql within(TimeRange range, Predicate<Span.Type> types, Sql wanted, Sql days) {
        int first = Columns.dayOf(range.since());
        int last = Columns.dayOf(range.until().minusMillis(1));
        Sql condition = Sql.of(
                        "type IN (?) AND since < ?",
                        Stream.of(Span.Type.values())
                                .filter(types)
                                .map(Span.Type::text)
                                .toList(),
                        range.until().toEpochMilli())
                .and(wanted);
        return Sql.of(
                "(SELECT * FROM spans WHERE day BETWEEN ? AND ? AND until > ? AND ? UNION ALL FROM ?)",
                first,
                last,
                range.since().toEpochMilli(),
                days.and(condition),
                openByDay(first, last, condition));
    }

    private static Sql openByDay(int first, int last, Sql wanted) {
        return Sql.of("""
   (SELECT * EXCLUDE (piece) REPLACE (piece::INTEGER AS day, greatest(since, piece * 86400000) AS since, (piece + 1) * 86400000 AS until)
    FROM (SELECT *, unnest(range(greatest(day, ?), ?)) AS piece FROM open_spans WHERE ?))""", first, last + 1, wanted);
    }

    /** For one session. */
    static void createIncoming(Session session) {
        session.execute("CREATE OR REPLACE TEMP TABLE incoming_spans (" + COLUMNS + ", arrival BIGINT)");
    }

    static void stage(Session session, Collection<Change> changes, boolean withOffsets) {
        session.append("incoming_spans", changes, (row, change) -> {
            if (change.span == null) {
                appendId(row, change.id);
            } else {
                append(row, change.partition, change.span, withOffsets);
            }
            row.append(change.arrival);
        });
    }

    /** Each that was staged takes the place of whatever had its id. They all began between those times. */
    static void merge(Session session, long first, long last) {
        session.execute("""
                DELETE FROM incoming_spans WHERE arrival NOT IN (
                  SELECT max(arrival) FROM incoming_spans GROUP BY since, type, cluster, namespace, coalesce(uid, application, name))""");
        for (String table : List.of("spans", "open_spans")) {
            session.execute("""
                    DELETE FROM ? AS old USING incoming_spans AS new
                    WHERE old.since BETWEEN ? AND ? AND old.since = new.since AND old.type = new.type AND old.cluster = new.cluster
                      AND old.namespace = new.namespace
                      AND coalesce(old.uid, old.application, old.name) = coalesce(new.uid, new.application, new.name)""", Sql.of(table), first, last);
        }
        session.execute("INSERT INTO spans SELECT * EXCLUDE (arrival) FROM incoming_spans WHERE until IS NOT NULL");
        session.execute(
                "INSERT INTO open_spans SELECT * EXCLUDE (arrival) FROM incoming_spans WHERE until IS NULL AND amount IS NOT NULL");
        createIncoming(session);
    }

    /** The clock has been set back to that time. */
    static void cutOffTheFuture(Session session, String cluster, int partition, Instant time) {
        long now = time.toEpochMilli();
        Sql own = Sql.of("cluster = ? AND part = ?", cluster, partition);
        session.execute("DELETE FROM spans WHERE ? AND since >= ?", own, now);
        session.execute("DELETE FROM open_spans WHERE ? AND since > ?", own, now);
        session.execute("UPDATE spans SET until = ? WHERE ? AND until > ?", now, own, now);
    }

    static void endOpenOnes(Session session, ControlRecord.Reopened lost, int partition) {
        long at = lost.at().toEpochMilli();
        Sql own = Sql.of(
                "cluster = ? AND namespace = ? AND part = ? AND since < ?",
                lost.cluster(),
                lost.namespace(),
                partition,
                at);
        session.execute(
                "INSERT INTO spans SELECT * REPLACE (least(until, ?) AS until) FROM ?",
                at,
                openByDay(0, Columns.dayOf(lost.at().minusMillis(1)), own));
        session.execute("DELETE FROM open_spans WHERE ?", own);
    }

    /** Throws NumberFormatException for what is no span's id. */
    static long sinceOf(String id) {
        return Long.parseLong(id, id.lastIndexOf('/') + 1, id.length(), 10);
    }

    private static void appendId(DuckDBAppender row, String id) throws SQLException {
        String[] parts = id.substring(0, id.lastIndexOf('/')).split("/", 4);
        row.appendNull()
                .append(sinceOf(id))
                .append(parts[2])
                .append(parts[0])
                .append(parts[1])
                .append(parts[3]);
        for (int i = 0; i < AFTER_THE_ID; i++) {
            row.appendNull();
        }
    }

    private static void append(DuckDBAppender row, int partition, Span span, boolean withOffsets) throws SQLException {
        AppRef application = span.application();
        List<Span.Parent> parents = span.parents();
        row.append(Columns.dayOf(span.since()))
                .append(span.since().toEpochMilli())
                .append(span.type().text())
                .append(span.cluster())
                .append(span.namespace())
                .append(span.uid())
                .append(textOf(application))
                .append(span.name())
                .append(millisOf(span.until()))
                .append(millisOf(span.placedAt()))
                .append(span.createdAt().toEpochMilli())
                .append(partition)
                .append(span.run())
                .append(
                        parents.isEmpty()
                                ? null
                                : parents.stream().map(Columns::textOf).collect(Collectors.joining(" ")))
                .append(
                        parents.isEmpty()
                                ? null
                                : textOf(parents.get(parents.size() - 1).application()))
                .append(textOf(span.parent()))
                .append(span.team())
                .append(
                        application != null && Ownership.nameOf(application).equals(span.teamFrom())
                                ? OWN_APPLICATION
                                : span.teamFrom())
                .append(span.labels().isEmpty() ? null : Columns.json(span.labels()))
                .append(span.queue())
                .append(span.nodeClass())
                .append(Columns.textOf(span.amount()))
                .append(textOf(span.sinceBy()))
                .append(textOf(span.placedAtBy()))
                .append(textOf(span.untilBy()))
                .append(span.quota() == null ? null : Columns.json(span.quota()))
                .append(withOffsets ? span.sinceOffset() : null)
                .append(withOffsets ? span.placedAtOffset() : null)
                .append(withOffsets ? span.untilOffset() : null);
    }

    private static @Nullable Long millisOf(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }

    private static @Nullable String textOf(@Nullable Object value) {
        return value == null ? null : value.toString();
    }
}
