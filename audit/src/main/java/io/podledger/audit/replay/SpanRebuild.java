package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Database;
import io.podledger.model.Versioned;
import io.podledger.model.output.Correction;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out what the topic of spans should have: a replay's spans within each cluster's recomputed time, and its own outside that. */
final class SpanRebuild {
    private final LiveSpans live;
    private final DiskTopic wanted;
    private final Map<Map.Entry<Integer, String>, TimeRange> recomputed = new HashMap<>();
    private final Map<Map.Entry<Integer, String>, Instant> horizons = new HashMap<>();
    private final BitSet rewritten = new BitSet();

    SpanRebuild(Database database, LiveSpans live) {
        this.live = live;
        this.wanted = new DiskTopic(database, DiskTopic.Keep.LAST);
    }

    /** Of any other cluster, the spans stay as they are. What is before the horizon is not worth writing. */
    void recompute(int partition, String cluster, TimeRange range, Instant horizon) {
        recomputed.put(Map.entry(partition, cluster), range);
        horizons.put(Map.entry(partition, cluster), horizon);
    }

    /** Passes on the records to write, in order. */
    void reconcile(DiskTopic replayed, Consumer<DiskTopic.Entry> write) {
        live.forEach(this::keep);
        replayed.forEach(this::take);
        live.records.compareWith(
                wanted,
                mismatch -> write.accept(new DiskTopic.Entry(mismatch.partition(), mismatch.key(), mismatch.wanted())));
    }

    private void keep(DiskTopic.Entry entry, @Nullable Versioned record) {
        TimeRange range = recomputed.get(laneOf(entry));
        if (record == null) {
            return;
        }
        if (record instanceof ControlRecord.Reopened && range != null) {
            // The spans that it ended are all written again, ended or not.
            rewritten.set(entry.partition());
            return;
        }
        if (range == null
                || (record instanceof Span span
                        ? isExpired(entry, span)
                        : !(record instanceof ControlRecord.Blind gap && isWithin(gap.since(), range)))) {
            wanted.add(entry);
        } else if (record instanceof Span span) {
            add(entry, span, span.before(range.since()));
            add(
                    entry,
                    span,
                    span.untilOr(Instant.MAX).isAfter(range.until())
                            ? span.from(range.until())
                            : span.before(span.since()));
        }
    }

    private void take(DiskTopic.Entry entry) {
        Versioned record = LiveSpans.decoded(entry);
        TimeRange range = recomputed.get(laneOf(entry));
        if (range == null) {
            return;
        }
        boolean toTheEnd = range.until().equals(Instant.MAX);
        if (record instanceof Span span && !isExpired(entry, span)) {
            add(
                    entry,
                    span,
                    toTheEnd
                            ? span.from(range.since())
                            : span.from(range.since()).before(range.until()));
        } else if (record instanceof ControlRecord.Blind gap && isWithin(gap.since(), range)) {
            wanted.add(entry);
        } else if (record instanceof ControlRecord.Corrected said
                && toTheEnd
                && isWithin(said.correction().at(), range)
                && !live.lane(entry.partition(), said.cluster()).correctionKeys.contains(entry.key())) {
            wanted.add(entry);
            if (said.correction().cause() == Correction.Cause.CLOCK) {
                rewritten.set(entry.partition());
            }
        }
    }

    private void add(DiskTopic.Entry entry, Span whole, Span part) {
        for (Span day : part.byDay()) {
            wanted.add(new DiskTopic.Entry(
                    entry.partition(), day.id(), day.equals(whole) ? entry.value() : Columns.json(day)));
            if (rewritten.get(entry.partition())) {
                // Readers have cut it, or would, by a control record that follows it.
                live.records.add(new DiskTopic.Entry(entry.partition(), day.id(), null));
            }
        }
    }

    private boolean isExpired(DiskTopic.Entry entry, Span span) {
        return span.untilOr(Instant.MAX).isBefore(requireNonNull(horizons.get(laneOf(entry))));
    }

    private static boolean isWithin(Instant time, TimeRange range) {
        return !time.isBefore(range.since()) && time.isBefore(range.until());
    }

    private static Map.Entry<Integer, String> laneOf(DiskTopic.Entry entry) {
        return Map.entry(entry.partition(), entry.key().split("/", 2)[0]);
    }
}
