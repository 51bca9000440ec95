package io.podledger.aggregate.spans;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.Meter;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.SpanSweep;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.store.entry.TreeLink;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.Event;
import io.podledger.model.span.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntBiFunction;

/**
 * Lets go of the spans that are final, a few for each event, once the runs under way have metered them. It also cuts the open ones
 * at midnight. When it does so changes no figure.
 */
final class SpanSweeper {

    /** Well past the watermark, so that a leap of the clock can mostly be taken back before anything is cut. */
    private static final Duration KEPT = Duration.ofHours(1);

    /** A sweep reads every span, so within a day it waits until enough have ended to pay for that. */
    private static final int LEAST_CLOSED = 10_000;

    /** Its own, and those that its coming and going cut off its application's and its quota's. */
    private static final int SPANS_OF_A_POD = 4;

    /** The ids of announced runs are many, and in no order of time. */
    private static final int DAYS_BETWEEN_FORGETTING = 32;

    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final SpanStore spans;
    private SpanSweep sweep;
    private long closedAtLastSweep;

    SpanSweeper(Namespaces namespaces, SpanStore spans) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        this.spans = spans;
        this.sweep = requireNonNullElse(
                cluster.commit.get(StoreKeys.spanSweep(cluster.name)),
                new SpanSweep(Instant.EPOCH, SpanSweep.Phase.DONE, null, false));
    }

    /** After the watermark has moved. */
    void beginIfDue() {
        Instant cut = Instants.earlier(cluster.progress.finalUntil(), cluster.gaps.settledBefore(KEPT));
        boolean newDay = Instants.midnight(cut).isAfter(sweep.cut());
        boolean worthwhile = cut.isAfter(sweep.cut().plus(KEPT.dividedBy(2)))
                && spans.closed() - closedAtLastSweep
                        > Math.max(LEAST_CLOSED, SPANS_OF_A_POD * cluster.progress.objects.of(GroupKind.POD));
        if (sweep.phase() == SpanSweep.Phase.DONE && (newDay || worthwhile)) {
            closedAtLastSweep = spans.closed();
            // So that the topic never lets it expire.
            cluster.coverageDue = true;
            set(new SpanSweep(cut, SpanSweep.Phase.RUNS, null, periodOf(cut) != periodOf(sweep.cut())));
        }
    }

    void advance() {
        // A completion that waits has a copy of its meter, which this would not advance.
        if (sweep.phase() == SpanSweep.Phase.DONE || cluster.progress.waitingCompletions > 0) {
            return;
        }
        int budget = Event.SWEEP_STEP;
        while (budget > 0 && sweep.phase() != SpanSweep.Phase.DONE) {
            budget = switch (sweep.phase()) {
                case RUNS -> step(StoreKeys.runs(cluster.name), budget, this::visitRun);
                case SPANS -> step(StoreKeys.spans(cluster.name), budget, this::visitSpan);
                case LINKS -> step(StoreKeys.links(cluster.name), budget, this::visitLink);
                case ANNOUNCED, DONE -> step(StoreKeys.announced(cluster.name), budget, this::visitAnnounced);
            };
        }
    }

    /** All at once: it is rare, and no span may be changed before it is done. What was let go, readers cut by the correction. */
    void clockWasSetBack() {
        Instant now = cluster.now();
        Range<StoredSpan> all = StoreKeys.spans(cluster.name);
        for (SpanStore.Kept kept : SpanStore.kept(
                all, cluster.commit.rows(all, null, Integer.MAX_VALUE, stored -> isAhead(stored.span(), now)))) {
            Span span = kept.span().with(draft -> {
                draft.since = Instants.earlier(draft.since, now);
                draft.createdAt = Instants.earlier(draft.createdAt, now);
                draft.placedAt = draft.placedAt == null ? null : Instants.earlier(draft.placedAt, now);
            });
            spans.replace(
                    namespaces.namespace(span.namespace()), kept, List.of(span.isOpen() ? span : span.before(now)));
        }
        cluster.commit.rows(StoreKeys.runs(cluster.name)).forEach(row -> {
            RunEntry run = row.value();
            Meter meter = run.meter();
            if (meter.until().isAfter(now)) {
                cluster.commit.put(
                        StoreKeys.runs(cluster.name).key(row.name()),
                        run.with(new Meter(
                                meter.since() == null ? null : Instants.earlier(meter.since(), now),
                                now,
                                meter.milliseconds(),
                                meter.peak())));
            }
        });
        set(new SpanSweep(Instants.earlier(sweep.cut(), now), SpanSweep.Phase.DONE, null, false));
    }

    private static boolean isAhead(Span span, Instant now) {
        return span.untilOr(requireNonNullElse(span.placedAt(), span.since())).isAfter(now);
    }

    /** Returns what is left of the budget. The visitor returns what a row has cost. */
    private <T> int step(Range<T> range, int budget, ToIntBiFunction<Key<T>, T> visitor) {
        List<Row<T>> rows = cluster.commit.rows(range, sweep.cursor(), budget);
        Iterator<Row<T>> left = rows.iterator();
        String cursor = null;
        int rest = budget;
        while (rest > 0 && left.hasNext()) {
            Row<T> row = left.next();
            rest -= visitor.applyAsInt(range.key(row.name()), row.value());
            cursor = row.name();
        }
        boolean done = !left.hasNext() && rows.size() < budget;
        SpanSweep.Phase next = done
                ? EnumSet.range(sweep.phase(), SpanSweep.Phase.DONE).stream()
                        .skip(1)
                        .findFirst()
                        .orElseThrow()
                : sweep.phase();
        set(new SpanSweep(
                sweep.cut(),
                next == SpanSweep.Phase.ANNOUNCED && !sweep.withAnnounced() ? SpanSweep.Phase.DONE : next,
                done ? null : cursor,
                sweep.withAnnounced()));
        return rest;
    }

    private int visitRun(Key<RunEntry> key, RunEntry run) {
        Instant ended = run.endedAt();
        if (ended != null ? ended.isBefore(sweep.cut()) : !exists(run.namespace(), run.application())) {
            cluster.commit.delete(key);
        } else if (ended == null && run.meter().until().isBefore(sweep.cut())) {
            Meter read = Meters.read(cluster.commit, cluster.name, run, sweep.cut());
            cluster.commit.put(key, run.with(read));
            return 10;
        }
        return 1;
    }

    private int visitSpan(Key<StoredSpan> key, StoredSpan stored) {
        Span span = stored.span();
        Instant midnight = Instants.midnight(sweep.cut());
        if (span.untilOr(Instant.MAX).isBefore(sweep.cut())) {
            cluster.commit.delete(key);
        } else if (span.isOpen() && !namespaces.namespace(span.namespace()).hasObjects()) {
            // No round of recounts comes upon a namespace that has no entry.
            namespaces.recount(span.namespace());
        } else if (span.since().isBefore(midnight) && stored.equals(cluster.commit.get(key))) {
            return spans.cutAt(new SpanStore.Kept(key, stored), midnight);
        }
        return 1;
    }

    private int visitLink(Key<TreeLink> key, TreeLink link) {
        var namespace = new NamespaceKey(cluster.name, link.namespace());
        if (!exists(link.namespace(), link.child())
                && SpanStore.inTree(cluster.commit, namespace, link.child()).isEmpty()) {
            cluster.commit.delete(key);
        }
        return 2;
    }

    private int visitAnnounced(Key<Instant> key, Instant at) {
        if (at.isBefore(sweep.cut().minus(cluster.config.retention()))) {
            cluster.commit.delete(key);
        }
        return 1;
    }

    private boolean exists(String namespace, AppRef application) {
        return cluster.commit.get(StoreKeys.application(new NamespaceKey(cluster.name, namespace), application))
                != null;
    }

    private static long periodOf(Instant time) {
        return Duration.between(Instant.EPOCH, time).toDays() / DAYS_BETWEEN_FORGETTING;
    }

    private void set(SpanSweep changed) {
        sweep = changed;
        cluster.commit.put(StoreKeys.spanSweep(cluster.name), changed);
    }
}
