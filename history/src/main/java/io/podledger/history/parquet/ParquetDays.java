package io.podledger.history.parquet;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.ClusterPast;
import io.podledger.history.past.Past;
import io.podledger.history.past.Pieces;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Sql;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.event.Event;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The days of the past that a caller may see, cut to what is known as a report is, with the open spans ending there. */
public final class ParquetDays {

    public enum Table {
        SPANS,
        RUNS;

        public String folder() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The digest changes when the day's content does. */
    public record Day(Table table, LocalDate day, long rows, String digest) {}

    /**
     * All that there are within a range, which is of whole days.
     *
     * @param known by cluster; an earlier export may have had more of it
     * @param notes the clusters that it lacks, or that end early
     */
    public record Index(
            @JsonUnwrapped TimeRange range, Map<String, Known> known, List<Day> items, List<String> notes) {}

    /**
     * How much of a cluster an export has.
     *
     * @param namespaces each with the time from which it may be seen; absent for all
     */
    public record Known(
            Instant since, Instant until, @Nullable Map<String, Instant> namespaces) {

        Optional<Known> within(TimeRange day) {
            TimeRange both = new TimeRange(since, until).within(day);
            return both.isEmpty() ? Optional.empty() : Optional.of(new Known(both.since(), both.until(), namespaces));
        }

        boolean covers(Known other) {
            Map<String, Instant> own = namespaces;
            return !since.isAfter(other.since)
                    && !until.isBefore(other.until)
                    && (own == null
                            || (other.namespaces != null
                                    && other.namespaces.entrySet().stream()
                                            .allMatch(theirs -> !own.getOrDefault(theirs.getKey(), Instant.MAX)
                                                    .isAfter(theirs.getValue()))));
        }
    }

    /**
     * Amounts are decimals, since an amount multiplied by milliseconds outgrows 64 bits. One of over 24 digits is null: it would overflow every
     * sum that it was in.
     */
    private static final String SPANS = """
        type, cluster, namespace, coalesce(name, split_part(application, '/', 2)) AS name, uid,
        split_part(application, '/', 1) AS application_kind, split_part(application, '/', 2) AS application, run,
        split_part(coalesce(top, application), '/', 1) AS top_level_kind, split_part(coalesce(top, application), '/', 2) AS top_level,
        split_part(parent, '/', 1) AS parent_kind, split_part(parent, '/', 2) AS parent, team, queue,
        json_transform(coalesce(labels, '{}'), '"MAP(VARCHAR, VARCHAR)"') AS labels, node_class,
        make_timestamptz(since * 1000) AS since, make_timestamptz(placed_at * 1000) AS placed_at, make_timestamptz(until * 1000) AS until,
        try_cast(coalesce(json_extract_string(amount, '/requests.millicpu'), '0') AS DECIMAL(24, 0))::DECIMAL(38, 0) AS millicpu,
        try_cast(coalesce(json_extract_string(amount, '/requests.memory'), '0') AS DECIMAL(24, 0))::DECIMAL(38, 0) AS memory,
        try_cast(json_transform(amount, '"MAP(VARCHAR, VARCHAR)"') AS MAP(VARCHAR, DECIMAL(24, 0)))::MAP(VARCHAR, DECIMAL(38, 0)) AS resources,
        coalesce(lower(since_by), 'observed') AS since_by, coalesce(lower(placed_at_by), 'observed') AS placed_at_by,
        coalesce(lower(until_by), 'observed') AS until_by""";

    private static final String RUNS = """
        id, cluster, namespace, kind, name, record ->> '/uid' AS uid, outcome, team, record ->> '/queue' AS queue,
        concat_ws('.', record ->> '/topLevel/kind', nullif(record ->> '/topLevel/group', '')) AS top_level_kind, record ->> '/topLevel/name' AS top_level,
        json_transform(coalesce(labels, '{}'), '"MAP(VARCHAR, VARCHAR)"') AS labels,
        (record ->> '/startedAt')::TIMESTAMPTZ AS started_at, make_timestamptz(finished_at * 1000) AS finished_at,
        (record ->> '/blindShare')::DECIMAL(7, 6) AS blind_share, record""";

    private final Past past;
    private final Past.Covered covered;
    private final List<ClusterPast> clusters;

    public ParquetDays(Past past) {
        this.past = past;
        this.covered = past.covering(null, null);
        this.clusters =
                covered.clusters().stream().map(name -> past.of(name, null)).toList();
    }

    /** With no ends, all that is known. */
    public Index index(@Nullable Instant since, @Nullable Instant until) {
        TimeRange.requireInOrder(since, until);
        TimeRange known = clusters.stream()
                .map(ClusterPast::known)
                .reduce(TimeRange::hull)
                .orElseThrow();
        TimeRange asked = new TimeRange(
                        requireNonNullElse(since, known.since()), requireNonNullElse(until, known.until()))
                .within(known);
        if (asked.isEmpty()) {
            throw Failure.outOfRange(
                    "nothing is known of that window: the records are from " + known.since() + " to " + known.until());
        }
        var range = new TimeRange(
                Instants.midnight(asked.since()),
                Instants.nextMidnight(asked.until().minusMillis(1)));
        var notes = new ArrayList<>(covered.notes());
        // A heartbeat or so behind is no gap.
        Instant expected = Instants.earlier(
                        requireNonNullElse(until, Instant.MAX), past.router().now())
                .minus(Event.MAX_SILENCE);
        clusters.stream()
                .filter(cluster -> cluster.known().until().isBefore(expected))
                .forEach(cluster -> notes.add(cluster.whyNotAfter()));
        return new Index(
                range,
                clusters.stream().collect(Collectors.toMap(ClusterPast::cluster, this::knownOf)),
                Stream.of(Table.values())
                        .flatMap(table -> daysOf(table, range).stream())
                        .toList(),
                notes);
    }

    private List<Day> daysOf(Table table, TimeRange range) {
        Sql content = Sql.of(
                table == Table.RUNS
                        ? "cluster, id"
                        : "type, cluster, namespace, name, uid, application, run, parents, parent, team, labels, queue, node_class, amount, since, placed_at, until, since_by, placed_at_by, until_by");
        return past.session()
                .list(
                        Sql.of(
                                "SELECT day, count(*), hex(sum(hash(?))) FROM ? GROUP BY day ORDER BY day",
                                content,
                                rowsOf(table, range)),
                        row -> new Day(table, LocalDate.ofEpochDay(row.getInt(1)), row.getLong(2), row.getString(3)));
    }

    /** Ask before writing the day: the file is then never older than its digest. */
    public String digestOf(Table table, LocalDate day) {
        return daysOf(table, rangeOf(day)).stream().map(Day::digest).findFirst().orElse("0");
    }

    static TimeRange rangeOf(LocalDate day) {
        Instant start = day.atStartOfDay(ZoneOffset.UTC).toInstant();
        return new TimeRange(start, Instants.nextMidnight(start));
    }

    private Known knownOf(ClusterPast cluster) {
        Grant grant = past.router().grant();
        return new Known(
                cluster.known().since(),
                cluster.known().until(),
                grant.onlyNamespaces(cluster.cluster())
                        .map(names -> names.stream()
                                .collect(Collectors.toMap(
                                        name -> name,
                                        name -> grant.createdAt(cluster.cluster(), name)
                                                .orElse(Instant.EPOCH))))
                        .orElse(null));
    }

    public void write(Table table, LocalDate day, OutputStream out) throws IOException {
        Path file = past.scratchFile();
        try {
            past.session()
                    .execute(
                            "COPY (SELECT ? FROM ?) TO ? (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 50000)",
                            Sql.of(table == Table.SPANS ? SPANS : RUNS),
                            rowsOf(table, rangeOf(day)),
                            file.toString());
            Files.copy(file, out);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private Sql rowsOf(Table table, TimeRange range) {
        Sql visible = past.visible(clusters.stream().map(ClusterPast::cluster).toList(), null);
        if (table == Table.RUNS) {
            return Sql.of(
                    "(SELECT * FROM runs WHERE day >= ? AND day < ? AND ?)",
                    Columns.dayOf(range.since()),
                    Columns.dayOf(range.until()),
                    visible);
        }
        var pieces = new Pieces();
        clusters.forEach(cluster -> pieces.add(0, cluster.cluster(), range.within(cluster.known())));
        return Sql.of("""
            (SELECT * REPLACE (greatest(since, lo) AS since, least(until, hi) AS until,
             CASE WHEN placed_at < least(until, hi) THEN greatest(placed_at, since, lo) END AS placed_at,
                 CASE WHEN cluster IN (?) THEN node_class END AS node_class) FROM ?)""", past.wholeClusters(), pieces.join(past.session(), type -> true, visible));
    }
}
