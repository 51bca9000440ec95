package io.podledger.aggregate.live;

import io.podledger.model.AppRef;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Walks up a tree of applications. */
public final class Ancestors {
    private Ancestors() {}

    /** A parent, if there is one, and then each one's parent. Kubernetes allows a circle of owners, so none comes twice. */
    public static List<AppRef> from(@Nullable AppRef parent, Function<AppRef, @Nullable AppRef> parentOf) {
        if (parent == null) {
            return List.of();
        }
        var ancestors = new LinkedHashSet<AppRef>();
        AppRef next = parent;
        while (next != null && ancestors.add(next)) {
            next = parentOf.apply(next);
        }
        return List.copyOf(ancestors);
    }
}
