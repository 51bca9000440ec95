package io.podledger.aggregate.internal.books;

import io.podledger.model.Stored;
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
@Stored("parent keptUntil")
public record FormerParent(AppRef parent, Instant keptUntil) {}
