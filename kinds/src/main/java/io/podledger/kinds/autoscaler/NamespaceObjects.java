package io.podledger.kinds.autoscaler;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The objects of one namespace. */
@FunctionalInterface
public interface NamespaceObjects {
    @Nullable
    KubeObject find(GroupKind kind, String name);

    default Optional<KubeObject> find(AppRef name) {
        return Optional.ofNullable(find(name.groupKind(), name.name()));
    }
}
