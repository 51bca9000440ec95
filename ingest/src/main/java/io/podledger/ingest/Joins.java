package io.podledger.ingest;

import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.internal.kind.Join;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Completes objects' facts from their neighbours, and again when one that was missing arrives. Guarded by the mirror's lock. */
final class Joins {
    private record Waiter(Scope scope, String namespace, String name) {}

    private final Mirror mirror;

    /** By the kind that they looked for in vain. */
    private final Map<GroupKind, Set<Waiter>> waiting = new HashMap<>();

    Joins(Mirror mirror) {
        this.mirror = mirror;
    }

    static Set<GroupKind> kindsBehind(GroupKind kind) {
        return Kinds.find(kind).flatMap(KindSpec::join).map(Join::kinds).orElse(Set.of());
    }

    KubeObject joined(Scope scope, KubeObject object) {
        Join join = Kinds.find(object.kind()).flatMap(KindSpec::join).orElse(null);
        if (join == null) {
            return object;
        }
        var waiter = new Waiter(scope, object.meta().namespace(), object.meta().name());
        var missed = new ArrayList<GroupKind>(0);
        KubeObject whole = join.rule().apply(object, (kind, name) -> {
            KubeObject other = mirror.find(
                    kind, Kinds.has(kind, Trait.CLUSTER_SCOPED) ? Names.CLUSTER_SCOPE : waiter.namespace, name);
            // The end of a list has every object looked at again.
            if (other == null && mirror.hasListed(kind)) {
                missed.add(kind);
            }
            return Optional.ofNullable(other);
        });
        if (whole.equals(object)) {
            missed.forEach(kind ->
                    waiting.computeIfAbsent(kind, none -> new LinkedHashSet<>()).add(waiter));
        }
        return whole;
    }

    void arrived(KubeObject object) {
        Set<Waiter> waiters = waiting.getOrDefault(object.kind(), Set.of());
        String namespace = object.meta().namespace();
        if (!waiters.isEmpty()) {
            for (Waiter waiter : waiters.stream()
                    .filter(one -> namespace.equals(Names.CLUSTER_SCOPE) || namespace.equals(one.namespace))
                    .toList()) {
                waiters.remove(waiter);
                Optional.ofNullable(waiter.scope.find(waiter.namespace, waiter.name))
                        .ifPresent(waiter.scope::update);
            }
        }
    }

    void removed(Scope scope, KubeObject object) {
        waiting.values()
                .forEach(waiters -> waiters.remove(new Waiter(
                        scope, object.meta().namespace(), object.meta().name())));
    }

    void listed(GroupKind kind, Stream<Scope> all) {
        all.filter(scope -> kindsBehind(scope.kind).contains(kind))
                .forEach(scope -> List.copyOf(scope.objects()).forEach(scope::update));
    }
}
