package io.podledger.history.table;

import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.model.Instants;
import io.podledger.model.output.Correction;
import io.podledger.model.span.ControlRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The control records. They are few, so questions read them from the heap. */
final class ControlTable {

    /** A key's last record so far, or its tombstone. */
    record Change(int partition, String key, @Nullable ControlRecord record) {}

    private static final class Partition {
        private ControlRecord.@Nullable Watermark watermark;
        private ControlRecord.@Nullable Coverage coverage;
        private Instant wholeSince = Instant.MAX;
        private final Map<String, BlindInterval> blind = new ConcurrentHashMap<>();
        private final Map<String, Correction> corrections = new ConcurrentHashMap<>();
    }

    private static final String COLUMNS = "part INTEGER, key VARCHAR, place BIGINT, record VARCHAR";

    private final Map<String, Map<Integer, Partition>> clusters = new TreeMap<>();
    private long places;

    static void create(Session session) {
        session.execute("CREATE TABLE control (" + COLUMNS + ")");
    }

    void load(Session session) {
        session.forEach(Sql.of("SELECT * FROM control ORDER BY place"), row -> {
            apply(new Change(row.getInt(1), row.getString(2), Columns.parse(row.getString(4), ControlRecord.class)));
            places = row.getLong(3);
        });
    }

    void write(Session session, Collection<Change> changes) {
        session.table(
                "incoming",
                COLUMNS,
                changes,
                (row, change) -> row.append(change.partition)
                        .append(change.key)
                        .append(++places)
                        .append(change.record == null ? null : Columns.json(change.record)));
        session.execute(
                "DELETE FROM control AS old USING incoming AS new WHERE old.part = new.part AND old.key = new.key");
        session.execute("INSERT INTO control SELECT * FROM incoming WHERE record IS NOT NULL");
        session.execute("DROP TABLE incoming");
    }

    /** Once the spans that came before it can be read. */
    void apply(Change change) {
        Partition own = clusters.computeIfAbsent(
                        change.key.substring(0, change.key.indexOf('/')), name -> new TreeMap<>())
                .computeIfAbsent(change.partition, number -> new Partition());
        if (change.record instanceof ControlRecord.Watermark mark) {
            own.watermark = mark;
            // By then every span that was open has been cut at a midnight, and so published again.
            own.wholeSince = Instants.earlier(
                    own.wholeSince, Instants.midnight(mark.asOf()).plus(Duration.ofDays(2)));
        } else if (change.record instanceof ControlRecord.Start start) {
            own.wholeSince = Instants.earlier(own.wholeSince, start.since());
        } else if (change.record instanceof ControlRecord.Coverage coverage) {
            own.coverage = coverage;
        } else if (change.record instanceof ControlRecord.Blind gap) {
            own.blind.put(change.key, new BlindInterval(gap.kind(), gap.since(), gap.until()));
        } else if (change.record instanceof ControlRecord.Corrected corrected) {
            own.corrections.put(change.key, corrected.correction());
        } else {
            own.blind.remove(change.key);
            own.corrections.remove(change.key);
        }
    }

    /** By cluster, the partitions that have been heard from. */
    Map<String, List<PartitionCoverage>> snapshot() {
        var all = new TreeMap<String, List<PartitionCoverage>>();
        clusters.forEach((cluster, partitions) -> partitions.forEach((number, own) -> {
            if (own.watermark != null && own.coverage != null) {
                all.computeIfAbsent(cluster, name -> new ArrayList<>())
                        .add(new PartitionCoverage(
                                number,
                                own.watermark,
                                own.coverage,
                                own.wholeSince,
                                own.blind.values(),
                                own.corrections.values()));
            }
        }));
        return all;
    }
}
