package io.podledger.audit.replay;

import io.podledger.history.table.Columns;
import io.podledger.history.table.Database;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.model.Versioned;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A topic's records on disk, so that two versions of it can be compared however long they are. */
final class DiskTopic {
    /** Which of a key's records counts. */
    enum Keep {
        FIRST,
        LAST
    }

    /** A null value is a tombstone. */
    record Entry(int partition, String key, @Nullable String value) {}

    /** A key of which two topics say different things. */
    record Mismatch(
            int partition,
            String key,
            @Nullable String found,
            @Nullable String wanted) {}

    private static final String COLUMNS = "place BIGINT, part INTEGER, key VARCHAR, value VARCHAR";
    private static final int MOST_WAITING = 10_000;
    private static final AtomicInteger TABLES = new AtomicInteger();

    private final Database database;
    private final Keep keep;
    private final Sql table = Sql.of("topic_" + TABLES.incrementAndGet());
    private final List<Entry> waiting = new ArrayList<>();
    private long places;

    DiskTopic(Database database, Keep keep) {
        this.database = database;
        this.keep = keep;
        try (Session session = database.session()) {
            session.execute("CREATE TABLE ? (" + COLUMNS + " USING COMPRESSION zstd)", table);
        }
    }

    void add(int partition, String key, @Nullable Versioned value) {
        add(new Entry(partition, key, value == null ? null : Columns.json(value)));
    }

    void add(Entry entry) {
        waiting.add(entry);
        if (waiting.size() >= MOST_WAITING) {
            flush();
        }
    }

    /** The record that counts of each key, but for tombstones, in the order in which they came. */
    void forEach(Consumer<Entry> each) {
        try (Session session = database.session()) {
            session.forEach(
                    Sql.of("SELECT part, key, value FROM ? ORDER BY place", standing()),
                    row -> each.accept(new Entry(row.getInt(1), row.getString(2), row.getString(3))));
        }
    }

    /** The keys that came more than once, with no values. */
    void forEachRepeated(Consumer<Entry> each) {
        flush();
        try (Session session = database.session()) {
            session.forEach(
                    Sql.of("SELECT part, key FROM ? GROUP BY ALL HAVING count(*) > 1", table),
                    row -> each.accept(new Entry(row.getInt(1), row.getString(2), null)));
        }
    }

    /** Passes on first the keys that only this has, and then the others in their order there. Returns how many agree. */
    long compareWith(DiskTopic wanted, Consumer<Mismatch> each) {
        try (Session session = database.session()) {
            session.execute("""
     CREATE TEMP TABLE pairs AS
     SELECT part, key, one.place AS found, other.place AS wanted, one.digest IS NOT DISTINCT FROM other.digest AS same
     FROM (SELECT part, key, place, md5_number(value) AS digest FROM ?) AS one
     FULL JOIN (SELECT part, key, place, md5_number(value) AS digest FROM ?) AS other USING (part, key)""", standing(), wanted.standing());
            session.execute("CREATE TEMP TABLE differing AS SELECT * FROM pairs WHERE NOT same");
            session.forEach(
                    Sql.of("""
     SELECT differing.part, differing.key, one.value, other.value
     FROM differing LEFT JOIN ? AS one ON one.place = found LEFT JOIN ? AS other ON other.place = wanted
     ORDER BY wanted NULLS FIRST, found""", table, wanted.table),
                    row -> each.accept(
                            new Mismatch(row.getInt(1), row.getString(2), row.getString(3), row.getString(4))));
            return session.list(Sql.of("SELECT count(*) FROM pairs WHERE same"), row -> row.getLong(1))
                    .get(0);
        }
    }

    private Sql standing() {
        flush();
        return Sql.of(
                "(SELECT * FROM ? SEMI JOIN (SELECT ?(place) AS place FROM ? GROUP BY part, key) USING (place) WHERE value IS NOT NULL)",
                table,
                Sql.of(keep == Keep.FIRST ? "min" : "max"),
                table);
    }

    private void flush() {
        try (Session session = database.session()) {
            session.table(
                    "incoming",
                    COLUMNS,
                    waiting,
                    (row, entry) -> row.append(places++)
                            .append(entry.partition)
                            .append(entry.key)
                            .append(entry.value));
            session.execute("INSERT INTO ? SELECT * FROM incoming", table);
        }
        waiting.clear();
    }
}
