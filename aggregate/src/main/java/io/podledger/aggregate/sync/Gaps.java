package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.aggregate.store.entry.WatchScope;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.event.Event;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cluster's blind intervals: it records them, and says in which a change that arrives now may have happened. */
public final class Gaps {
    /** A watch that resumes goes on delivering its backlog after it is live again. */
    private static final Duration GRACE = Event.MAX_SILENCE;

    /**
     * A time in which a kind's changes went unseen.
     *
     * @param open it has not ended, so a change that bears no time cannot be taken for news
     */
    public record Gap(Instant since, Instant until, boolean open) {
        /** When to book what Kubernetes dates so: within the gap, or null if it is no part of it. */
        public @Nullable Instant hold(@Nullable Instant time) {
            // Once it is over, what is dated within its last second may as well have come after it.
            if (time == null || (open ? time.isAfter(until) : !time.isBefore(until.truncatedTo(ChronoUnit.SECONDS)))) {
                return null;
            }
            return time.isBefore(since) ? since : time.truncatedTo(ChronoUnit.MILLIS);
        }
    }

    private final ClusterState cluster;

    /** Those that ended within the grace. */
    private final List<BlindInterval> recent = new ArrayList<>();

    private Instant lastEnd;
    private @Nullable List<WatchScope> scopes;

    Gaps(ClusterState cluster) {
        this.cluster = cluster;
        recent.addAll(endingFrom(cluster.now().minus(GRACE)));
        lastEnd = cluster.commit.rows(StoreKeys.blindIntervals(cluster.name), null, 1).stream()
                .map(row -> row.value().to())
                .findFirst()
                .orElse(Instant.MIN);
    }

    /** For an object of that kind and namespace that was last seen then. Null if its changes are seen as they happen. */
    public @Nullable Gap of(GroupKind kind, String namespace, Instant lastSeen) {
        Watch watch = cluster.watch(kind);
        Instant since = watch.blindSince() != null && watch.outdates(namespace) ? watch.blindSince() : null;
        boolean open = since != null;
        Instant until = open ? cluster.now() : Instant.MIN;
        if (!open && watch.blindSince() != null) {
            // No interval is recorded until the last namespace has resumed, but this one's backlog comes now.
            Instant resumed = cluster.commit.get(StoreKeys.partlyResumedAt(cluster.name, kind));
            if (resumed != null && !resumed.isBefore(cluster.now().minus(GRACE))) {
                since = watch.blindSince();
                until = resumed;
            }
        }
        for (BlindInterval interval : recent()) {
            if (interval.kind().equals(kind)) {
                since = since == null ? interval.from() : Instants.earlier(since, interval.from());
                until = Instants.later(until, interval.to());
            }
        }
        if (since == null) {
            return null;
        }
        since = Instants.later(
                Instants.later(since, lastSeen),
                Instants.later(cluster.progress.knownSince(), watchedSince(namespace)));
        return since.isBefore(until) ? new Gap(since, until, open) : null;
    }

    /** The start of the earliest gap, of any kind, that a change may still be booked in. */
    public Optional<Instant> earliest() {
        return BlindTime.earliest(recent(), cluster.entry());
    }

    /**
     * How much of a time it was not known what a run held. An instant is blind or not.
     *
     * @param throughChildren it may have pods that only other applications tie to it
     */
    public BigDecimal blindShare(Instant since, Instant until, boolean throughChildren) {
        var range = new TimeRange(Instants.earlier(since, until.minusMillis(1)), until);
        return BlindTime.of(BlindTime.within(
                        range,
                        kind -> Kinds.has(kind, Trait.HOLDS)
                                || (throughChildren && Kinds.mayHave(kind, Trait.APPLICATION)),
                        lastEnd.isBefore(range.since()) ? List.of() : endingFrom(range.since()),
                        cluster.entry(),
                        cluster.warnings()))
                .shareOf(range);
    }

    /** An interval that ends now. */
    void record(GroupKind kind, Instant since) {
        var interval = new BlindInterval(kind, since, cluster.now());
        cluster.commit.put(keyOf(interval), interval);
        cluster.timers.expireLater(keyOf(interval));
        recent.add(interval);
        lastEnd = cluster.now();
    }

    /** The clock has been set back to now. */
    void cutOffTheFuture() {
        for (BlindInterval interval : endingFrom(cluster.now().plusMillis(1))) {
            cluster.commit.delete(keyOf(interval));
            if (interval.from().isBefore(cluster.now())) {
                record(interval.kind(), interval.from());
            }
        }
        recent.clear();
        recent.addAll(endingFrom(cluster.now().minus(GRACE)));
    }

    void scopeChanged() {
        scopes = null;
    }

    /** The latest first. */
    List<BlindInterval> endingFrom(Instant time) {
        return BlindTime.recorded(cluster.commit, cluster.name, time);
    }

    private List<BlindInterval> recent() {
        if (!recent.isEmpty()) {
            Instant limit = cluster.now().minus(GRACE);
            recent.removeIf(interval -> interval.to().isBefore(limit));
        }
        return recent;
    }

    /** Of the time before that, the books say nothing for the namespace. */
    private Instant watchedSince(String namespace) {
        if (scopes == null) {
            scopes = cluster.commit.rows(StoreKeys.watched(cluster.name)).stream()
                    .map(Row::value)
                    .toList();
        }
        Instant since = scopes.isEmpty() ? Instant.MIN : Instant.MAX;
        for (WatchScope scope : scopes) {
            since = scope.includes(namespace) ? Instants.earlier(since, scope.since()) : Instant.MAX;
        }
        return since;
    }

    private Key<BlindInterval> keyOf(BlindInterval interval) {
        return StoreKeys.blindIntervals(cluster.name)
                .key(StoreKeys.latestFirst(interval.to()) + "/" + interval.kind() + "/"
                        + interval.from().toEpochMilli());
    }
}
