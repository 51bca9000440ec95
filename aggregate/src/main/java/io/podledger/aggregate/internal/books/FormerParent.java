package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.store.Key;
import io.podledger.model.AppRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parent of an application that has gone. Its pods come by another watch, and so may be seen only now, with nothing
 * else to say whose they are.
 */
record FormerParent(AppRef parent, Instant keptUntil) {
    /** Well past the minutes of history from which an API server resumes a watch. */
    private static final Duration KEPT = Duration.ofHours(1);

    static void remember(NamespaceBook book, AppRef child, AppRef parent) {
        var former = new FormerParent(parent, book.cluster.now().plus(KEPT));
        book.cluster.commit.put(key(book, child), former);
        book.cluster.timers.set(former.expiry(book, child));
    }

    static boolean isKnown(NamespaceBook book, AppRef child) {
        return book.cluster.commit.get(key(book, child)) != null;
    }

    /** The name is in use again, which ends the memory. */
    static @Nullable AppRef take(NamespaceBook book, AppRef child) {
        FormerParent former = book.cluster.commit.get(key(book, child));
        if (former == null) {
            return null;
        }
        book.cluster.commit.delete(key(book, child));
        book.cluster.timers.cancel(former.expiry(book, child));
        return former.parent;
    }

    private Timer expiry(NamespaceBook book, AppRef child) {
        return new Timer.Expire(keptUntil, List.of(key(book, child).text()));
    }

    private static Key<FormerParent> key(NamespaceBook book, AppRef child) {
        return new Key<>("F/" + book.name + "/" + StoreKeys.nameOf(child), FormerParent.class);
    }
}
