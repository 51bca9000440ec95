package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.spans.Meters;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.Meter;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;
import java.util.Optional;
import java.util.TreeMap;

/** Joins the books of a replay that began late to what the live ones have of the time before. */
record OlderPast(Changelog live, int partition, MemoryStore store, String cluster) {
    /** From that time on the spans are the replay's. */
    void keepBefore(Instant seam, LiveSpans.Lane lane) {
        store.put(StoreKeys.spansSince(cluster), seam);
        keep(StoreKeys.watched(cluster), true);
        keep(StoreKeys.labelChanges(cluster), true);
        keep(StoreKeys.blindIntervals(cluster), false);
        keep(StoreKeys.corrections(cluster), false);
        Range<Timer> expiries = StoreKeys.timers(cluster, Timer.Queue.EXPIRY);
        keep(expiries, false);
        Kinds.with(Trait.SUPPLIES, Trait.CLAIM).stream()
                .map(kind -> StoreKeys.followedSince(cluster, kind))
                .forEach(key -> live.sound(partition, key).ifPresent(since -> store.put(key, since)));
        store.rows(StoreKeys.runs(cluster)).stream()
                .filter(row -> row.value().foundInFirstSync())
                .forEach(row -> keepMeter(row, seam));
        ProgressEntry now = requireNonNull(store.get(StoreKeys.progress(cluster)));
        // The topic tells, if the state is damaged.
        Optional<ProgressEntry> was = live.sound(partition, StoreKeys.progress(cluster));
        Instant opened = was.map(ProgressEntry::opened)
                .or(() -> Optional.ofNullable(lane.coverage).map(ControlRecord.Coverage::opened))
                .orElse(now.opened());
        Instant horizon = was.map(ProgressEntry::horizon)
                .or(() -> Optional.ofNullable(lane.watermark).map(ControlRecord.Watermark::horizon))
                .orElse(now.horizon());
        var nextTimers = new TreeMap<>(now.nextTimers());
        store.rows(expiries, null, 1)
                .forEach(first ->
                        nextTimers.put(Timer.Queue.EXPIRY, first.value().due()));
        store.put(
                StoreKeys.progress(cluster),
                new ProgressEntry(
                        now.clock(),
                        now.offset(),
                        opened,
                        horizon,
                        nextTimers,
                        now.objects(),
                        now.listed(),
                        now.waitingCompletions(),
                        now.unreadable(),
                        now.inferredDeletions(),
                        now.finalUntil()));
    }

    /** The live entries stand: alone, or beside the replay's. */
    private <T> void keep(Range<T> range, boolean alone) {
        if (alone) {
            store.rows(range).forEach(row -> store.put(range.key(row.name()), null));
        }
        for (String text :
                live.entries(partition).subMap(range.prefix(), range.end()).keySet()) {
            Key<T> key = range.key(text.substring(range.prefix().length()));
            live.sound(partition, key).ifPresent(value -> store.put(key, value));
        }
    }

    /** A run that was under way has consumed more than the replay saw. */
    private void keepMeter(Row<RunEntry> row, Instant seam) {
        Key<RunEntry> key = StoreKeys.runs(cluster).key(row.name());
        RunEntry run = row.value();
        live.sound(partition, key).ifPresent(was -> {
            try {
                Meter meter = Meters.read(
                        live.reader(partition),
                        cluster,
                        was,
                        Instants.later(seam, run.meter().until()));
                store.put(
                        key,
                        new RunEntry(
                                run.namespace(),
                                run.application(),
                                run.uid(),
                                meter,
                                was.foundInFirstSync(),
                                run.endedAt()));
            } catch (Failure damaged) {
                // The replay's meter says from when it counts.
            }
        });
    }
}
