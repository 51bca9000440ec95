package io.podledger.history.table;

import io.podledger.aggregate.store.Outputs;
import io.podledger.model.Failure;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Correction;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The past, as far as it has been taken from the topics or from a fold. Records wait until a flush. */
public final class HistoryTables implements AutoCloseable {

    /** Raise it when the tables change: a file of another is made again. */
    private static final int LAYOUT = 2;

    /** A flush looks through all open spans, so it should bring many. */
    private static final int MOST_WAITING_SPANS = 100_000;

    private static final int MOST_WAITING_RUNS = 10_000;

    private final Database database;
    private final Session writer;
    private final int partitions;

    private final ControlTable control = new ControlTable();
    private final IncomingSpans spans;
    private final Map<String, Completion> runs = new LinkedHashMap<>();
    private final Map<String, ControlTable.Change> controls = new LinkedHashMap<>();
    private final Map<String, Long> offsets = new TreeMap<>();
    private final Map<String, Integer> expiredBefore = new HashMap<>();
    private volatile Map<String, List<PartitionCoverage>> clusters = Map.of();

    private HistoryTables(Database database, int partitions, String source, boolean withOffsets) {
        this.database = database;
        this.partitions = partitions;

        this.writer = database.session();
        try {
            open(LAYOUT + " " + source);
            spans = new IncomingSpans(writer, withOffsets);
        } catch (RuntimeException e) {
            writer.close();
            database.close();
            throw e;
        }
    }

    /** Throws a Failure for a file that is damaged, or was made from other topics than those that {@code source} names. */
    public static HistoryTables open(Path file, long memoryBytes, int partitions, String source) {
        return new HistoryTables(Database.open(file, memoryBytes), partitions, source, false);
    }

    /** For one command. It also keeps the offsets of the events behind each span. */
    public static HistoryTables temporary(int partitions) {
        return new HistoryTables(Database.temporary(), partitions, "", true);
    }

    private void open(String source) {
        if (writer.list(Sql.of("SELECT 1 FROM duckdb_tables()"), row -> true).isEmpty()) {
            writer.inTransaction(() -> {
                SpanTable.create(writer);
                RunTable.create(writer);
                ControlTable.create(writer);
                writer.execute("CREATE TABLE offsets (place VARCHAR, next BIGINT)");
                writer.execute("CREATE TABLE expired (cluster VARCHAR PRIMARY KEY, day INTEGER)");
                writer.execute("CREATE TABLE source AS SELECT ? AS name", source);
            });
        } else if (!writer.list(Sql.of("SELECT name FROM source"), row -> row.getString(1))
                .equals(List.of(source))) {
            throw Failure.unavailable("the history file is of other topics, or of another release");
        }
        writer.forEach(Sql.of("SELECT * FROM offsets"), row -> offsets.put(row.getString(1), row.getLong(2)));
        writer.forEach(Sql.of("SELECT * FROM expired"), row -> expiredBefore.put(row.getString(1), row.getInt(2)));
        control.load(writer);
        clusters = control.snapshot();
    }

    public Database database() {
        return database;
    }

    public int partitions() {
        return partitions;
    }

    /** As of the last flush. Read it before the tables, so that it never claims too much. */
    public Map<String, List<PartitionCoverage>> clusters() {
        return clusters;
    }

    /** Takes what one partition's fold publishes. */
    public Outputs outputsOf(int partition) {
        return new Outputs() {
            @Override
            public void publish(Topic topic, String key, @Nullable Versioned value) {
                if (topic == Topic.SPANS || topic == Topic.COMPLETIONS) {
                    add(partition, key, value);
                    flushIfFull();
                }
            }

            @Override
            public void update(Topic topic, String key, Supplier<? extends Versioned> value) {}
        };
    }

    /** A span, a control record or a completion. A null value is a tombstone. */
    public synchronized void add(int partition, String key, @Nullable Versioned value) {
        if (value instanceof ControlRecord.Announced earlier) {
            add(partition, key, earlier.completion());
        } else if (value instanceof Completion run) {
            runs.putIfAbsent(run.cluster() + "/" + run.id(), run);
        } else if (ControlRecord.isKeyOfOne(key)) {
            if (value instanceof ControlRecord.Corrected said
                    && said.correction().cause() == Correction.Cause.CLOCK) {
                flush();
                writer.inTransaction(() -> SpanTable.cutOffTheFuture(
                        writer, said.cluster(), partition, said.correction().at()));
            }
            if (value instanceof ControlRecord.Reopened lost) {
                flush();
                writer.inTransaction(() -> SpanTable.endOpenOnes(writer, lost, partition));
                return;
            }
            controls.remove(partition + key);
            controls.put(partition + key, new ControlTable.Change(partition, key, (ControlRecord) value));
        } else {
            spans.add(key, partition, (Span) value);
        }
    }

    /** All of a topic's partition before that offset has been added. It is stored with the records. */
    public synchronized void reached(Topic topic, int partition, long next) {
        offsets.put(topic + " " + partition, next);
    }

    public synchronized OptionalLong offsetOf(Topic topic, int partition) {
        Long next = offsets.get(topic + " " + partition);
        return next == null ? OptionalLong.empty() : OptionalLong.of(next);
    }

    public synchronized void flushIfFull() {
        spans.stageIfMany();
        if (spans.size() >= MOST_WAITING_SPANS || runs.size() >= MOST_WAITING_RUNS) {
            flush();
        }
    }

    /** Makes all that has been added visible to questions, at once. After a failure it can be called again. */
    public synchronized void flush() {
        if (spans.size() == 0 && runs.isEmpty() && controls.isEmpty()) {
            return;
        }
        spans.stage();
        writer.inTransaction(() -> {
            spans.merge();
            if (!runs.isEmpty()) {
                RunTable.write(writer, runs.values());
            }
            control.write(writer, controls.values());
            writer.table(
                    "incoming",
                    "place VARCHAR, next BIGINT",
                    offsets.entrySet(),
                    (row, offset) -> row.append(offset.getKey()).append(offset.getValue()));
            writer.execute("DELETE FROM offsets");
            writer.execute("INSERT INTO offsets SELECT * FROM incoming");
            writer.execute("DROP TABLE incoming");
        });
        controls.values().forEach(control::apply);
        clusters = control.snapshot();
        spans.merged();
        Stream.of(runs, controls).forEach(Map::clear);
    }

    /** Deletes the days before each cluster's horizon. Returns false if one has moved back to days that are gone. */
    public synchronized boolean expire() {
        for (var cluster : clusters.entrySet()) {
            int day = cluster.getValue().stream()
                    .mapToInt(part -> Columns.dayOf(part.watermark().horizon()))
                    .min()
                    .orElseThrow();
            int gone = expiredBefore.getOrDefault(cluster.getKey(), 0);
            if (cluster.getValue().size() == partitions && day > gone) {
                writer.inTransaction(() -> {
                    writer.execute("DELETE FROM spans WHERE cluster = ? AND day < ?", cluster.getKey(), day);
                    writer.execute("DELETE FROM runs WHERE cluster = ? AND seen_day < ?", cluster.getKey(), day);
                    writer.execute(
                            "DELETE FROM run_days WHERE cluster = ? AND day < (SELECT min(day) FROM runs)",
                            cluster.getKey());
                    writer.execute("INSERT OR REPLACE INTO expired VALUES (?, ?)", cluster.getKey(), day);
                });
                expiredBefore.put(cluster.getKey(), day);
            } else if (day < gone) {
                return false;
            }
        }
        return true;
    }

    @Override
    public synchronized void close() {
        writer.close();
        database.close();
    }
}
