package io.podledger.ingest;

import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import io.podledger.model.facts.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scopes of one kind, which the ledger sees as one. Guarded by the mirror's lock. */
final class MirroredKind {
    final GroupKind kind;
    private final List<Scope> scopes = new ArrayList<>();

    MirroredKind(GroupKind kind) {
        this.kind = kind;
    }

    void add(Scope scope) {
        scopes.add(scope);
    }

    Stream<Scope> scopes() {
        return scopes.stream();
    }

    void oweAll() {
        for (Scope scope : scopes) {
            scope.owed = true;
            scope.forgetParts();
        }
    }

    boolean isListing(Instant now) {
        return scopes.stream().anyMatch(scope -> scope.isListing(now));
    }

    boolean owesSnapshot(Instant now) {
        return live(now).stream().anyMatch(scope -> scope.owed);
    }

    /** Covers only the live scopes: an outdated cache would bring deleted objects back. */
    MirrorChange.Snapshot snapshot(Instant now) {
        var objects = new ArrayList<KubeObject>();
        List<Scope> live = live(now);
        for (Scope scope : live) {
            scope.objects().forEach(objects::add);
            scope.owed = false;
        }
        return new MirrorChange.Snapshot(
                now, kind, namespacesOf(live), objects, live.get(0).forgetParts());
    }

    KindStatus status(Instant now) {
        if (scopes.stream().allMatch(scope -> scope.status(now).equals(KindStatus.ABSENT))) {
            return KindStatus.ABSENT;
        }
        List<Scope> behind = scopes.stream()
                .filter(scope -> scope.owed || !scope.status(now).equals(KindStatus.LIVE))
                .toList();
        if (behind.isEmpty()) {
            return KindStatus.LIVE;
        }
        List<KindStatus> statuses =
                behind.stream().map(scope -> scope.status(now)).toList();
        // Syncing comes first: it tells the ledger to expect a list. A scope that alone finds no CRD is lagging.
        KindStatus.Reason reason = owesSnapshot(now)
                ? KindStatus.Reason.SYNCING
                : statuses.stream()
                        .map(KindStatus::reason)
                        .filter(Objects::nonNull)
                        .sorted()
                        .findFirst()
                        .orElse(KindStatus.Reason.SILENT);
        Instant since = statuses.stream()
                .map(KindStatus::since)
                .filter(Objects::nonNull)
                .sorted()
                .findFirst()
                .orElse(null);
        return new KindStatus(
                KindStatus.State.STALE, reason, since, behind.size() == scopes.size() ? null : namespacesOf(behind));
    }

    private List<Scope> live(Instant now) {
        return scopes.stream()
                .filter(scope -> scope.status(now).equals(KindStatus.LIVE))
                .toList();
    }

    private static @Nullable List<String> namespacesOf(List<Scope> scopes) {
        List<String> names =
                scopes.stream().map(Scope::namespace).filter(Objects::nonNull).toList();
        return names.size() < scopes.size() ? null : names;
    }
}
