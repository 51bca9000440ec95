package io.podledger.aggregate.live;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.FormerParent;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.model.AppRef;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers the parents of applications that have gone. */
final class FormerParents {
    /** Well past the minutes of history from which an API server resumes a watch. */
    private static final Duration KEPT = Duration.ofHours(1);

    private FormerParents() {}

    static void remember(NamespaceState namespace, AppRef child, AppRef parent) {
        var former = new FormerParent(parent, namespace.cluster.now().plus(KEPT));
        namespace.cluster.commit.put(StoreKeys.formerParent(namespace.name, child), former);
        namespace.cluster.timers.set(expiry(namespace, child, former));
    }

    static boolean isKnown(NamespaceState namespace, AppRef child) {
        return namespace.cluster.commit.get(StoreKeys.formerParent(namespace.name, child)) != null;
    }

    /** The name is in use again, which ends the memory. */
    static @Nullable AppRef take(NamespaceState namespace, AppRef child) {
        FormerParent former = namespace.cluster.commit.get(StoreKeys.formerParent(namespace.name, child));
        if (former == null) {
            return null;
        }
        namespace.cluster.commit.delete(StoreKeys.formerParent(namespace.name, child));
        namespace.cluster.timers.cancel(expiry(namespace, child, former));
        return former.parent();
    }

    private static Timer expiry(NamespaceState namespace, AppRef child, FormerParent former) {
        return new Timer.Expire(
                former.keptUntil(),
                List.of(StoreKeys.formerParent(namespace.name, child).text()));
    }
}
