package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.store.Key;
import io.podledger.model.AppRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers the parents of applications that have gone. */
final class FormerParents {
    /** Well past the minutes of history from which an API server resumes a watch. */
    private static final Duration KEPT = Duration.ofHours(1);

    private FormerParents() {}

static void remember(NamespaceBook book, AppRef child, AppRef parent) {
        var former = new FormerParent(parent, book.cluster.now().plus(KEPT));
        book.cluster.commit.put(StoreKeys.formerParent(book.name, child), former);
        book.cluster.timers.set(expiry(book, child, former));
    }

    static boolean isKnown(NamespaceBook book, AppRef child) {
        return book.cluster.commit.get(StoreKeys.formerParent(book.name, child)) != null;
    }

    /** The name is in use again, which ends the memory. */
    static @Nullable AppRef take(NamespaceBook book, AppRef child) {
        FormerParent former = book.cluster.commit.get(StoreKeys.formerParent(book.name, child));
        if (former == null) {
            return null;
        }
        book.cluster.commit.delete(StoreKeys.formerParent(book.name, child));
        book.cluster.timers.cancel(expiry(book, child, former));
        return former.parent();
    }

    private static Timer expiry(NamespaceBook book, AppRef child, FormerParent former) { return new Timer.Expire(former.keptUntil(), List.of(StoreKeys.formerParent(book.name, child).text()));
    }


}
