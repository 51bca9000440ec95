package io.podledger.audit.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.podledger.history.table.Columns;
import io.podledger.history.table.Database;
import io.podledger.history.table.HistoryRecords;
import io.podledger.model.Instants;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import io.podledger.model.span.Upgraded;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the topic of spans has: all its records on disk, and on the heap what the control records say. */
final class LiveSpans {
    /** One cluster on one partition. */
    static final class Lane {
        ControlRecord.@Nullable Watermark watermark;
        ControlRecord.@Nullable Coverage coverage;
        /** Where a rebuild took over from spans that it left alone. */
        final NavigableSet<Instant> starts = new TreeSet<>();

        /** The edges of the windows that were rebuilt. */
        final Set<Instant> edges = new HashSet<>();

        final Set<String> correctionKeys = new HashSet<>();

        Upgraded upgraded() {
            return requireNonNullElse(coverage == null ? null : coverage.upgraded(), Upgraded.NEVER);
        }

        /** The live books have not been folded from before this by today's rules in one go. */
        Instant lastSeam() {
            return Instants.later(upgraded().at(), starts.isEmpty() ? Instant.EPOCH : starts.last());
        }
    }

    final DiskTopic records;
    private final Map<Map.Entry<Integer, String>, Lane> lanes = new HashMap<>();

    private final Map<Integer, Long> offsets = new HashMap<>();
    private final Map<String, ControlRecord.Reopened> reopenings = new LinkedHashMap<>();

    LiveSpans(Database database, LiveTopics.Records topics) {
        records = new DiskTopic(database, DiskTopic.Keep.LAST);
        topics.read(Topic.SPANS, entry -> {
            var record = new DiskTopic.Entry(entry.partition(), entry.keyText(), entry.valueText());
            records.add(record);
            if (ControlRecord.isKeyOfOne(record.key()) && decoded(record) instanceof ControlRecord control) {
                note(entry.partition(), control);
            } else if (entry.value() == null) {
                reopenings.remove(record.key());
            }
        });
    }

    /** Null for a record that is not ours. */
    static @Nullable Versioned decoded(DiskTopic.Entry entry) {
        try {
            return entry.value() == null
                    ? null
                    : HistoryRecords.decode(
                            Topic.SPANS, entry.key(), entry.value().getBytes(UTF_8));
        } catch (ProblemException e) {
            return null;
        }
    }

    /** The records that stand, in order, with each span that a reader takes for ended as that. The second argument is null for a stranger's. */
    void forEach(BiConsumer<DiskTopic.Entry, @Nullable Versioned> each) {
        var ahead = new LinkedHashMap<>(reopenings);
        records.forEach(entry -> {
            Versioned record = decoded(entry);
            ahead.remove(entry.key());
            Optional<Span> ended = record instanceof Span span && span.isOpen()
                    ? ahead.values().stream()
                            .filter(lost -> lost.cluster().equals(span.cluster())
                                    && lost.namespace().equals(span.namespace())
                                    && span.since().isBefore(lost.at()))
                            .findFirst()
                            .map(lost -> span.before(lost.at()))
                    : Optional.empty();
            ended.ifPresentOrElse(
                    span -> span.byDay()
                            .forEach(day -> each.accept(
                                    new DiskTopic.Entry(entry.partition(), day.id(), Columns.json(day)), day)),
                    () -> each.accept(entry, record));
        });
    }

    Lane lane(int partition, String cluster) {
        return lanes.computeIfAbsent(Map.entry(partition, cluster), key -> new Lane());
    }

    List<String> clusters(int partition) {
        return lanes.keySet().stream()
                .filter(lane -> lane.getKey() == partition)
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Of the last event that a partition's spans reflect, or -1. */
    long offset(int partition) {
        return offsets.getOrDefault(partition, -1L);
    }

    private void note(int partition, ControlRecord control) {
        Lane lane = lane(partition, control.cluster());

        if (control instanceof ControlRecord.Watermark mark) {
            if (lane.watermark != null
                    && lane.watermark.position().offset() > mark.position().offset()) {
                // The log has been copied to lower offsets.
                offsets.remove(partition);
            }
            lane.watermark = mark;
            offsets.merge(partition, mark.position().offset(), Math::max);

        } else if (control instanceof ControlRecord.Coverage coverage) {
            lane.coverage = coverage;
        } else if (control instanceof ControlRecord.Start start) {
            lane.starts.add(start.since());
        } else if (control instanceof ControlRecord.Rebuilt window) {
            lane.edges.addAll(List.of(window.since(), window.until()));
        } else if (control instanceof ControlRecord.Reopened lost) {
            reopenings.put(lost.key(), lost);
        } else if (control instanceof ControlRecord.Corrected) {
            lane.correctionKeys.add(control.key());
        }
    }
}
