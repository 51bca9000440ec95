package io.podledger.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.autoscaler.NamespaceObjects;
import io.podledger.kinds.declared.DeclaredKind;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindDeclaration;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.MeanUse;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts of every object, and a bounded queue of what the ledger has yet to be told. Feeds never wait here: when
 * the queue overflows it is dropped, and snapshots from the mirror make up for it.
 */
public final class Mirror {
    public static final int DEFAULT_CAPACITY = 50_000;

    /** A replay can start from a snapshot, once older events have expired. */
    private static final Duration SNAPSHOT_INTERVAL = Duration.ofDays(1);

    /**
     * Watches mostly fail, and recover, together, so their news waits for the next one's. In one outage a probe fails at once, and
     * a watch only when it is resumed, up to 1.5 s later.
     */
    private static final Duration FOR_MORE_NEWS = Duration.ofMillis(2500);

    private static final Duration LONGEST_HELD = Duration.ofSeconds(5);

    /** The publisher fell too far behind, and must start over with {@link #resume}. */
    public static final class Overflow extends RuntimeException {
        Overflow(int capacity) {
            super("more than " + capacity + " changes were waiting to be published");
        }
    }

    final Joins joins;

    private final InstantSource clock;
    private final int capacity;
    private final Map<GroupKind, MirroredKind> kinds = new LinkedHashMap<>();
    private List<MirrorChange> queue = new ArrayList<>();
    private boolean publishing;
    private boolean overflowed;
    private MirrorChange.@Nullable Beat lastBeat;
    private long beats;
    private @Nullable Instant heldSince;
    private Instant lastNews = Instant.EPOCH;
    private Instant lastSnapshots = Instant.EPOCH;
    private @Nullable Long clockSkewSeconds;

    public Mirror(InstantSource clock, int capacity, List<String> nodeLabels) {
        this.joins = new Joins(this, nodeLabels);
        this.clock = clock;
        this.capacity = capacity;
    }

    /** A scope whose feed may fall silent unnoticed, and so must confirm it from time to time. */
    public Scope watched(GroupKind kind, @Nullable String namespace) {
        return add(kind, new Scope(this, kind, namespace, true));
    }

    /** For every kind, a scope whose feed cannot miss anything. */
    public Map<GroupKind, Scope> local() {
        return local(List.of());
    }

    public Map<GroupKind, Scope> local(List<KindDeclaration> declared) {
        var scopes = new LinkedHashMap<GroupKind, Scope>();
        DeclaredKind.allWith(declared)
                .forEach(kind -> scopes.put(
                        kind.groupKind(), add(kind.groupKind(), new Scope(this, kind.groupKind(), null, false))));
        return scopes;
    }

    private synchronized Scope add(GroupKind kind, Scope scope) {
        kinds.computeIfAbsent(kind, MirroredKind::new).add(scope);
        return scope;
    }

    public NamespaceObjects in(String namespace) {
        return (kind, name) -> find(kind, namespace, name);
    }

    boolean hasListed(GroupKind kind) {
        return kinds.containsKey(kind)
                && requireNonNull(kinds.get(kind)).scopes().anyMatch(Scope::hasListed);
    }

    Stream<Scope> scopes() {
        return kinds.values().stream().flatMap(MirroredKind::scopes);
    }

    synchronized @Nullable KubeObject find(GroupKind kind, String namespace, String name) {
        MirroredKind mirrored = kinds.get(kind);
        return mirrored == null
                ? null
                : mirrored.scopes()
                        .map(scope -> scope.find(namespace, name))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    public synchronized List<KubeObject> all(GroupKind kind) {
        return Stream.ofNullable(kinds.get(kind))
                .flatMap(MirroredKind::scopes)
                .flatMap(scope -> scope.objects())
                .toList();
    }

    /** How many lists of pods have begun, or -1 while one is going on. */
    synchronized long podListings() {
        MirroredKind pods = requireNonNull(kinds.get(GroupKind.POD));
        return pods.isListing(now())
                ? -1
                : pods.scopes().mapToLong(scope -> scope.listings).sum();
    }

    public Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    public synchronized void noteClockSkew(long seconds) {
        clockSkewSeconds = seconds;
    }

    /** Starts over: a heartbeat that names the kinds, then a snapshot of each. */
    public synchronized void resume() {
        pause();
        publishing = true;
        lastSnapshots = now();
        kinds.values().forEach(MirroredKind::oweAll);
        beat(now(), true);
        review();
        notifyAll();
    }

    /** Nobody is publishing, so changes are mirrored but not queued. */
    public synchronized void pause() {
        publishing = false;
        overflowed = false;
        queue = new ArrayList<>();
    }

    /** For a feed that can wait, and must lose nothing. */
    public synchronized void awaitRoom() throws InterruptedException {
        while (!publishing || queue.size() > capacity / 2) {
            wait();
        }
    }

    /** All that is queued, after waiting a little if that is nothing. */
    @SuppressWarnings("WaitNotInLoop") // An early return only gives the caller an empty list.
    public synchronized List<MirrorChange> take(Duration patience) throws InterruptedException {
        if (queue.isEmpty() && !overflowed) {
            wait(Math.max(1, patience.toMillis()));
        }
        review();
        return drain();
    }

    /** For a publisher that is kept waiting: queues the heartbeats that are due. Throws Overflow. */
    public synchronized void keepQueuing() {
        review();
        if (overflowed) {
            throw new Overflow(capacity);
        }
    }

    /** All that is queued. */
    public synchronized List<MirrorChange> drain() {
        if (overflowed) {
            throw new Overflow(capacity);
        }
        List<MirrorChange> taken = queue;
        queue = new ArrayList<>();
        notifyAll();
        return taken;
    }

    synchronized void offerUse(String namespace, List<MeanUse> pods) {
        offer(new MirrorChange.Measured(now(), namespace, pods));
    }

    synchronized void change(Runnable change) {
        change.run();
        review();
    }

    synchronized void offer(MirrorChange mirrorChange) {
        if (publishing && queue.size() >= capacity) {
            pause();
            overflowed = true;
        }
        if (publishing) {
            queue.add(mirrorChange);
        }
        notifyAll();
    }

    /** Queues the snapshots that are due, and a heartbeat if it is time or there is news. */
    private void review() {
        if (!publishing) {
            return;
        }
        Instant now = now();
        if (lastSnapshots.plus(SNAPSHOT_INTERVAL).isBefore(now)) {
            lastSnapshots = now;
            kinds.values().forEach(MirroredKind::oweAll);
        }
        MirroredKind pods = kinds.get(GroupKind.POD);
        if (pods != null && pods.isListing(now) && !isCompletedByAList(GroupKind.POD, now)) {
            pods.scopes().forEach(scope -> scope.nextPart(now).ifPresent(this::offer));
        }
        // Pods go first, so that a run that ended unseen is announced with what it still holds.
        boolean sent = false;
        for (MirroredKind kind : kinds.values()) {
            if (kind.owesSnapshot(now) && !isListing(kind.kind, now) && !isListing(GroupKind.POD, now)) {
                offer(kind.snapshot(now));
                sent = true;
            }
        }
        beat(now, sent);
    }

    /** Also while a kind that completes its facts is. */
    private boolean isListing(GroupKind kind, Instant now) {
        MirroredKind own = kinds.get(kind);
        return (own != null && own.isListing(now)) || isCompletedByAList(kind, now);
    }

    private boolean isCompletedByAList(GroupKind kind, Instant now) {
        return Joins.kindsBehind(kind).stream()
                .filter(other -> !other.equals(kind))
                .map(kinds::get)
                .anyMatch(one -> one != null && one.isListing(now));
    }

    /** Returns how many heartbeats have gone without it. */
    long holdNews() {
        lastNews = now();
        heldSince = requireNonNullElse(heldSince, lastNews);
        return beats;
    }

    /** A list can be over within the hold, and its time must be blind all the same. */
    void holdNoNews() {
        heldSince = null;
    }

    /** Unless a heartbeat has gone since there were so many. */
    void releaseNews(long beatsBefore) {
        if (publishing && beats == beatsBefore) {
            beat(now(), true);
        }
    }

    private static boolean isWithin(Duration time, Instant since, Instant now) {
        return Duration.between(since, now).abs().compareTo(time) < 0;
    }

    private void beat(Instant now, boolean always) {
        if (!always
                && heldSince != null
                && isWithin(FOR_MORE_NEWS, lastNews, now)
                && isWithin(LONGEST_HELD, heldSince, now)) {
            return;
        }
        heldSince = null;
        var statuses = new TreeMap<GroupKind, KindStatus>();
        kinds.forEach((name, kind) -> statuses.put(name, kind.status(now)));
        if (always
                || lastBeat == null
                || !lastBeat.kinds().equals(statuses)
                || !isWithin(Event.HEARTBEAT_INTERVAL, lastBeat.at(), now)) {
            beats++;
            lastBeat = new MirrorChange.Beat(now, statuses, clockSkewSeconds);
            offer(lastBeat);
        }
    }
}
