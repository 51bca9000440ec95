package io.podledger.model.internal.kind;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Adds to an object's facts what only other objects tell. Ingest does it, since it has them all.
 *
 * @param kinds those that it looks at
 */
public record Join(Set<GroupKind> kinds, BiFunction<KubeObject, Others, KubeObject> rule) {
    /** Finds an object in the same namespace, or one that is in none. */
    public interface Others {
        Optional<KubeObject> find(GroupKind kind, String name);
    }
}
