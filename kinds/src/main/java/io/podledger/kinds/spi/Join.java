package io.podledger.kinds.spi;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/**
 * Adds to an object's facts what only other objects tell. Ingest does it, since it has them all.
 *
 * @param kinds those that it looks at
 * @param follows whether an object must be joined again when one that is in no namespace appears or changes
 */
public record Join(
        Set<GroupKind> kinds,
        BiFunction<KubeObject, Others, KubeObject> rule,
        BiPredicate<KubeObject, KubeObject> follows) {
    /** A tree goes on through a pod that makes other objects. */
    public static final Join THROUGH_A_POD = new Join(Set.of(GroupKind.POD), Attribution::withPodsApplication);

    public Join(Set<GroupKind> kinds, BiFunction<KubeObject, Others, KubeObject> rule) {
        this(kinds, rule, (object, other) -> false);
    }

    public interface Others {
        /** An object in the same namespace, or one that is in none. */
        Optional<KubeObject> find(GroupKind kind, String name);

        /** The labels that make a node's class. */
        List<String> nodeLabels();
    }
}
