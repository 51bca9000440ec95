package io.podledger.history.table;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.output.Completion;
import java.math.BigInteger;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.Locale;

/** The runs that have ended: each completion as it was announced, beside the columns that select it. {@code uid} is null where it is the id. */
final class RunTable {

    private static final String COLUMNS = """
        day INTEGER, finished_at BIGINT, created_at BIGINT, cluster VARCHAR, namespace VARCHAR, kind VARCHAR, name VARCHAR, id VARCHAR,
        outcome VARCHAR, team VARCHAR, labels VARCHAR, seen_day INTEGER, uid VARCHAR, spark_name VARCHAR, queue VARCHAR, top_level BOOLEAN,
            wait BIGINT, disruptions BIGINT, metered_since BIGINT, ended_at BIGINT, record VARCHAR""";

    private RunTable() {}

    /** {@code run_days} is derived. It leads a question about a rare team or namespace to its few days. */
    static void create(Session session) {
        session.execute("CREATE TABLE runs (" + COLUMNS + " USING COMPRESSION zstd)");
        session.execute("CREATE TABLE run_days (day INTEGER, cluster VARCHAR, namespace VARCHAR, team VARCHAR)");
    }

    /** A run's first record stands. */
    static void write(Session session, Collection<Completion> runs) {
        session.table(
                "incoming",
                COLUMNS,
                runs,
                (row, run) -> row.append(Columns.dayOf(run.finishedAt()))
                        .append(run.finishedAt().toEpochMilli())
                        .append(run.began().toEpochMilli())
                        .append(run.cluster())
                        .append(run.namespace())
                        .append(run.application().groupKind().toString())
                        .append(run.name())
                        .append(run.id())
                        .append(run.outcome().name().toLowerCase(Locale.ROOT))
                        .append(run.team())
                        .append(run.labels().isEmpty() ? null : Columns.json(run.labels()))
                        .append(Columns.dayOf(run.observedAt()))
                        .append(run.uid().equals(run.id()) ? null : run.uid())
                        .append(run.sparkName())
                        .append(run.queue())
                        .append(run.isTopLevel())
                        .append(run.waitSeconds())
                        .append(
                                run.disruptions() == null
                                        ? null
                                        : Long.valueOf(run.disruptions().asMap().values().stream()
                                                .mapToLong(BigInteger::longValue)
                                                .sum()))
                        .append(requireNonNullElse(run.meteredSince(), run.began())
                                .toEpochMilli())
                        .append(requireNonNullElse(run.meteredUntil(), run.observedAt())
                                .toEpochMilli())
                        .append(Columns.json(run)));
        IntSummaryStatistics days =
                runs.stream().mapToInt(run -> Columns.dayOf(run.finishedAt())).summaryStatistics();
        Sql then = Sql.of("day BETWEEN ? AND ?", days.getMin(), days.getMax());
        session.execute(
                "INSERT INTO runs SELECT * FROM incoming ANTI JOIN (SELECT cluster, id FROM runs WHERE ?) USING (cluster, id)",
                then);
        session.execute(
                "INSERT INTO run_days SELECT day, cluster, namespace, team FROM incoming EXCEPT SELECT * FROM run_days WHERE ?",
                then);
        session.execute("DROP TABLE incoming");
    }
}
