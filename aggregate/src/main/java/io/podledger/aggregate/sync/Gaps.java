package io.podledger.aggregate.sync;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.span.WatchScope;
import io.podledger.model.span.Watches;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's blind intervals: it records them, and says in which a change that arrives now may have happened. */
public final class Gaps {
    /** A watch that resumes goes on delivering its backlog after it is live again. */
    private static final Duration GRACE = Event.MAX_SILENCE;

    /** Changes that arrive within this time of each other may be one backlog. */
    private static final Duration BURST = Duration.ofSeconds(1);

    /** A watch that stays away for longer no longer keeps the past from being final, unless it is that of all pods. */
    private static final Duration LONGEST_WAIT = Duration.ofDays(7);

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

    /** For an object of that kind and namespace that was last seen then. */
    public Gap of(GroupKind kind, String namespace, Instant lastSeen) {
        Instant now = cluster.now();
        Instant floor = Instants.later(
                cluster.progress.finalUntil(), Instants.later(cluster.progress.knownSince(), watchedSince(namespace)));
        // Only a real watch lags.
        Instant lagSince = cluster.entry().source().origin() != Source.Origin.KUBERNETES
                ? now
                : lastSeen.isBefore(now.minus(BURST)) ? Instants.later(floor, lastSeen) : floor;
        return new Gap(
                blindTo(kind, namespace, Instants.later(floor, lastSeen)),
                now,
                Instants.earlier(lagSince, now),
                Duration.ofSeconds(requireNonNullElse(cluster.entry().clockSkewSeconds(), 0L)));
    }

    private Gap.@Nullable Blind blindTo(GroupKind kind, String namespace, Instant notBefore) {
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
        since = Instants.later(since, notBefore);
        return since.isBefore(until) ? new Gap.Blind(since, until, open) : null;
    }

    /** The start of the earliest gap, of any kind, that a change may still be booked in. */
    public Optional<Instant> earliest() {
        return earliest(recent(), (kind, watch) -> true);
    }

    /** The time before which no late news can be booked, if that may be so late in coming. */
    public Instant settledBefore(Duration lateness) {
        Instant limit = cluster.now().minus(lateness);
        Instant givenUp = cluster.now().minus(LONGEST_WAIT);
        return earliest(
                        lastEnd.isBefore(limit) ? List.of() : endingFrom(limit),
                        (kind, watch) ->
                                (kind.equals(GroupKind.POD) && watch.status().namespaces() == null)
                                        || watch.status().reason() == KindStatus.Reason.SYNCING
                                        || givenUp.isBefore(watch.blindSince()))

                // What was late when a gap began has yet to come.
                .map(since -> since.minus(lateness))
                .filter(limit::isAfter)
                .orElse(limit);
    }

    private Optional<Instant> earliest(List<BlindInterval> recorded, BiPredicate<GroupKind, Watch> counts) {
        return Stream.concat(
                        recorded.stream().map(BlindInterval::from),
                        cluster.entry().watches().entrySet().stream()
                                .filter(watch -> watch.getValue().blindSince() != null
                                        && counts.test(watch.getKey(), watch.getValue()))
                                .map(watch -> watch.getValue().blindSince()))
                .min(Comparator.naturalOrder());
    }

    /**
     * How much of a time it was not known what a run held. An instant is blind or not.
     *
     * @param throughChildren it may have pods that only other applications tie to it
     */
    public BigDecimal blindShare(Instant since, Instant until, BooleanSupplier throughChildren) {
        var range = new TimeRange(Instants.earlier(since, until.minusMillis(1)), until);
        List<BlindInterval> recorded = lastEnd.isBefore(range.since()) ? List.of() : endingFrom(range.since());
        Watches watches = cluster.entry().watches(cluster.warnings());
        Function<Predicate<GroupKind>, BigDecimal> shareOf = kinds ->
                BlindTime.of(BlindTime.within(range, kinds, recorded, watches)).shareOf(range);
        BigDecimal ofPods = shareOf.apply(kind -> Kinds.has(kind, Trait.HOLDS));
        BigDecimal withOwners =
                shareOf.apply(kind -> Kinds.has(kind, Trait.HOLDS) || Kinds.mayHave(kind, Trait.APPLICATION));
        return withOwners.compareTo(ofPods) > 0 && throughChildren.getAsBoolean() ? withOwners : ofPods;
    }

    /** Whether no pod could have been seen to go from one time until another, or until just before that. */
    public boolean hidPods(Instant since, Instant until) {
        var range = new TimeRange(since, Instants.later(since.plusMillis(1), until.minus(GRACE)));
        return BlindTime.of(BlindTime.within(
                                range,
                                GroupKind.POD::equals,
                                endingFrom(since),
                                cluster.entry().watches(cluster.warnings())))
                        .shareOf(range)
                        .compareTo(BigDecimal.ONE)
                == 0;
    }

    /** An interval that ends now. */
    void record(GroupKind kind, Instant since) {
        var interval = new BlindInterval(kind, since, cluster.now());
        cluster.commit.put(keyOf(interval), interval);
        cluster.timers.expireLater(keyOf(interval));
        cluster.commit.publish(interval.toRecord(cluster.name));
        recent.add(interval);
        lastEnd = cluster.now();
    }

    /** The clock has been set back to now. */
    void cutOffTheFuture() {
        for (BlindInterval interval : endingFrom(cluster.now().plusMillis(1))) {
            cluster.commit.delete(keyOf(interval));
            cluster.commit.publishSpan(interval.toRecord(cluster.name).key(), null, false);
            if (interval.from().isBefore(cluster.now())) {
                record(interval.kind(), interval.from());
            }
        }
        recent.clear();
        recent.addAll(endingFrom(cluster.now().minus(GRACE)));
    }

    private List<WatchScope> scopes() {
        if (scopes == null) {
            scopes = cluster.commit.rows(StoreKeys.watched(cluster.name)).stream()
                    .map(Row::value)
                    .toList();
        }
        return scopes;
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
        Instant since = scopes().isEmpty() ? Instant.MIN : Instant.MAX;
        for (WatchScope scope : scopes()) {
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
