package io.podledger.ingest;

import static java.util.Objects.requireNonNull;

import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.facts.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The mirror of one kind in one namespace, or in all: what one reflector follows. Its state is guarded by the mirror's
 * lock, which orders its changes with the snapshots and heartbeats.
 */
public final class Scope {

    /** A shorter list is in before the ledger could make anything of a part. */
    static final int LEAST_IN_PARTS = 2000;
    /** With the hash of the object as it was read, before its neighbours completed it. */
    private record Held(KubeObject object, int readHash) {}

    /** Holds the scope against a list that is read beside its watch. */
    public final class Comparison {
        private final Set<String> unlike = new HashSet<>(objects.keySet());
        private final Set<String> changed = new HashSet<>();

        public void offer(KubeObject listed) {
            synchronized (mirror) {
                Held held = objects.get(key(listed));
                if (held != null && held.readHash == listed.hashCode()) {
                    unlike.remove(key(listed));
                } else {
                    unlike.add(key(listed));
                }
            }
        }

        /** Once the list is whole: whether the watch has had news of every object in which the two differ. */
        public boolean agrees() {
            synchronized (mirror) {
                return changed.containsAll(unlike);
            }
        }

        public void close() {
            synchronized (mirror) {
                comparison = null;
            }
        }
    }

    final GroupKind kind;
    private final Mirror mirror;
    private final @Nullable String namespace;
    private final boolean needsConfirming;

    /** By namespace and name. */
    private final Map<String, Held> objects = new LinkedHashMap<>();

    private @Nullable Comparison comparison;

    /** While its list goes out in parts: what has changed since the last. */
    private @Nullable List<KubeObject> unsent;

    private long failedAtBeat;

    private boolean listing;
    private boolean listed;
    private boolean absent;
    private KindStatus.@Nullable Reason trouble;
    private @Nullable Instant confirmedAt;

    /** The ledger needs a snapshot that covers this scope. */
    boolean owed = true;

    long listings;

    Scope(Mirror mirror, GroupKind kind, @Nullable String namespace, boolean needsConfirming) {
        this.kind = kind;
        this.mirror = mirror;
        this.namespace = namespace;
        this.needsConfirming = needsConfirming;
    }

    /** What is put from now until {@link #endList} replaces all that was known, and goes out as one snapshot. */
    public void beginList() {
        mirror.change(() -> {
            tellOfFailure();
            mirror.holdNoNews();
            objects.clear();
            listings++;
            forgetParts();
            listing = true;
            listed = false;
        });
    }

    public void endList() {
        mirror.change(() -> {
            listing = false;
            listed = true;
            owed = true;
            absent = false;
            trouble = null;
            confirmedAt = mirror.now();
            mirror.joins.listed(kind);
        });
    }

    public void put(KubeObject object) {
        synchronized (mirror) {
            if (!listing) {
                heard(mirror.now());
                forgetParts();
            }
            if (comparison != null) {
                comparison.changed.add(key(object));
            }
            update(object, object.hashCode(), false);
        }
    }

    /** It is no news of the watch. A snapshot that is owed will bring it. */
    void rejoin(KubeObject object) {
        update(object, requireNonNull(objects.get(key(object))).readHash, owed);
    }

    public Comparison compare() {
        synchronized (mirror) {
            comparison = new Comparison();
            return comparison;
        }
    }

    private void update(KubeObject read, int readHash, boolean quietly) {
        KubeObject object = mirror.joins.joined(this, read);
        Held before = objects.put(key(object), new Held(object, readHash));
        boolean changed = before == null || !object.equals(before.object);
        if (changed && unsent != null) {
            unsent.add(object);
        }
        if (changed && !listing) {
            if (!quietly) {
                mirror.offer(new MirrorChange.Changed(
                        mirror.now(), before == null ? Event.Action.ADD : Event.Action.UPDATE, object));
            }
            mirror.joins.changed(object, before == null);
        }
    }

    /**
     * What its first list has brought since this was last asked. The ledger waits for that list anyway. Were a later one to break off in parts, it would
     * hold back completions that need not wait.
     */
    Optional<MirrorChange.Part> nextPart(Instant now) {
        boolean first = unsent == null;
        if (!listing
                || !needsConfirming
                || namespace != null
                || listings > 1
                || (first && objects.size() < LEAST_IN_PARTS)) {
            return Optional.empty();
        }
        List<KubeObject> part = unsent == null ? objects().toList() : unsent;
        unsent = new ArrayList<>();
        return part.isEmpty() ? Optional.empty() : Optional.of(new MirrorChange.Part(now, kind, first, part));
    }

    /** Its next snapshot goes out whole. Returns what the parts have not brought, if there have been any. */
    @Nullable
    List<KubeObject> forgetParts() {
        List<KubeObject> rest = unsent;
        unsent = null;
        return rest;
    }

    boolean hasListed() {
        return listed;
    }

    /** Takes the object's final state, which may be all that tells how a run ended. */
    public void remove(KubeObject read) {
        synchronized (mirror) {
            // While the mirror still has what it had learned of it.
            KubeObject object = mirror.joins.joined(this, read);
            if (owed) {
                // The mirror's copy may never have been published.
                objects.remove(key(object));
            }
            put(object);
            objects.remove(key(object));
            mirror.joins.removed(this, object);
            mirror.offer(new MirrorChange.Removed(mirror.now(), object));
        }
    }

    /** Nothing has been missed up to that time. */
    public void confirm(Instant asOf) {
        mirror.change(() -> heard(asOf));
    }

    /** The scope is stale until it is heard from or listed again. */
    public void fail(KindStatus.Reason reason) {
        fail(reason, Instant.MAX);
    }

    /** What was confirmed after that time had no proof. */
    public void fail(KindStatus.Reason reason, Instant doubtedSince) {
        mirror.change(() -> {
            if (trouble != reason) {
                failedAtBeat = mirror.holdNews();
            }
            confirmedAt = confirmedAt == null ? null : Instants.earlier(confirmedAt, doubtedSince);
            trouble = reason;
            listing = false;
            absent = false;
        });
    }

    /** The cluster does not serve the kind. */
    public void markAbsent() {
        mirror.change(() -> {
            objects.clear();
            listing = false;
            listed = false;
            absent = true;
        });
    }

    public @Nullable Instant confirmedAt() {
        synchronized (mirror) {
            return listed ? confirmedAt : null;
        }
    }

    @Nullable
    String namespace() {
        return namespace;
    }

    /** Also after a failure, when its status still gives that as the reason. */
    boolean isListing(Instant now) {
        return listing || status(now).reason() == KindStatus.Reason.SYNCING;
    }

    @Nullable
    KubeObject find(String inNamespace, String name) {
        Held held = objects.get(inNamespace + "/" + name);
        return held == null ? null : held.object;
    }

    Stream<KubeObject> objects() {
        return objects.values().stream().map(Held::object);
    }

    KindStatus status(Instant now) {
        if (absent) {
            return KindStatus.ABSENT;
        } else if (trouble != null) {
            return KindStatus.stale(trouble, confirmedAt);
        } else if (!listed || confirmedAt == null) {
            return KindStatus.stale(KindStatus.Reason.SYNCING, confirmedAt);
        }
        boolean silent = needsConfirming && confirmedAt.plus(Event.MAX_SILENCE).isBefore(now);
        return silent ? KindStatus.stale(KindStatus.Reason.SILENT, confirmedAt) : KindStatus.LIVE;
    }

    private void heard(Instant at) {
        if (listed && (confirmedAt == null || !at.isBefore(confirmedAt))) {
            if (trouble != null) {
                tellOfFailure();
                mirror.holdNews();
            }
            confirmedAt = at;
            trouble = null;
        }
    }

    /** Its news may be held, and the ledger must have it before what follows, or the time would not be blind. */
    private void tellOfFailure() {
        if (trouble != null) {
            mirror.releaseNews(failedAtBeat);
        }
    }

    private static String key(KubeObject object) {
        return object.meta().namespace() + "/" + object.meta().name();
    }

    public boolean isEmpty() {
        synchronized (mirror) {
            return objects.isEmpty();
        }
    }
}
