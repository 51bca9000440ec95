package io.podledger.aggregate.live;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Walks down a tree of applications. */
public final class Descendants {
    private Descendants() {}

    /** With the application itself, which comes first. */
    public static Set<AppRef> of(StoreReader store, NamespaceKey namespace, AppRef application) {
        var found = new LinkedHashSet<AppRef>();
        var due = new ArrayDeque<>(List.of(application));
        while (!due.isEmpty()) {
            AppRef next = due.remove();
            if (found.add(next)) {
                store.rows(StoreKeys.children(namespace, next)).forEach(child -> due.add(child.value()));
            }
        }
        return found;
    }
}
