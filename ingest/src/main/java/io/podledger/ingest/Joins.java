package io.podledger.ingest;

import io.podledger.kinds.spi.Join;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Completes objects' facts from their neighbours, and again when one that was missing arrives. Guarded by the mirror's lock. */
final class Joins {
    private record Waiter(Scope scope, String namespace, String name) {}

    private static final Map<GroupKind, List<Join>> JOINS = new ConcurrentHashMap<>();

    private final Mirror mirror;
    private final List<String> nodeLabels;

    /** By the kind that they looked for in vain. */
    private final Map<GroupKind, Set<Waiter>> waiting = new HashMap<>();

    Joins(Mirror mirror, List<String> nodeLabels) {
        this.mirror = mirror;
        this.nodeLabels = nodeLabels;
    }

    static Set<GroupKind> kindsBehind(GroupKind kind) {
        return joinsOf(kind).stream().flatMap(join -> join.kinds().stream()).collect(Collectors.toSet());
    }

    KubeObject joined(Scope scope, KubeObject object) {
        KubeObject whole = object;
        for (Join join : joinsOf(object.kind())) {
            whole = joined(scope, whole, join);
        }
        return whole;
    }

    private KubeObject joined(Scope scope, KubeObject object, Join join) {
        var waiter = new Waiter(scope, object.meta().namespace(), object.meta().name());
        var missed = new ArrayList<GroupKind>(0);
        KubeObject whole = join.rule().apply(object, new Join.Others() {
            @Override
            public Optional<KubeObject> find(GroupKind kind, String name) {
                if (Kinds.has(kind, Trait.CLUSTER_SCOPED)) {
                    return Optional.ofNullable(mirror.find(kind, Names.CLUSTER_SCOPE, name));
                }
                KubeObject other = mirror.find(kind, waiter.namespace, name);
                // The end of a list has every object looked at again.
                if (other == null
                        && mirror.hasListed(kind)
                        && !(kind.equals(object.kind()) && name.equals(waiter.name))) {
                    missed.add(kind);
                }
                return Optional.ofNullable(other);
            }

            @Override
            public List<String> nodeLabels() {
                return nodeLabels;
            }
        });
        if (!missed.isEmpty() && whole.equals(object)) {
            missed.forEach(kind ->
                    waiting.computeIfAbsent(kind, none -> new LinkedHashSet<>()).add(waiter));
        }
        return whole;
    }

    void changed(KubeObject object, boolean isNew) {
        Set<Waiter> waiters = waiting.getOrDefault(object.kind(), Set.of());
        String namespace = object.meta().namespace();
        if (namespace.equals(Names.CLUSTER_SCOPE)) {
            rejoin(object.kind(), (join, one) -> join.follows().test(one, object));
        } else if (isNew && !waiters.isEmpty()) {
            for (Waiter waiter : waiters.stream()
                    .filter(one -> namespace.equals(one.namespace))
                    .toList()) {
                waiters.remove(waiter);
                Optional.ofNullable(waiter.scope.find(waiter.namespace, waiter.name))
                        .ifPresent(waiter.scope::rejoin);
            }
        }
    }

    void removed(Scope scope, KubeObject object) {
        waiting.values()
                .forEach(waiters -> waiters.remove(new Waiter(
                        scope, object.meta().namespace(), object.meta().name())));
    }

    void listed(GroupKind kind) {
        rejoin(kind, (join, one) -> true);
    }

    private void rejoin(GroupKind behind, BiPredicate<Join, KubeObject> wanted) {
        mirror.scopes()
                .forEach(scope -> joinsOf(scope.kind).stream()
                        .filter(join -> join.kinds().contains(behind))
                        .forEach(join -> scope.objects()
                                .filter(one -> wanted.test(join, one))
                                .toList()
                                .forEach(scope::rejoin)));
    }

    private static List<Join> joinsOf(GroupKind kind) {
        return JOINS.computeIfAbsent(kind, Kinds::joinsOf);
    }
}
