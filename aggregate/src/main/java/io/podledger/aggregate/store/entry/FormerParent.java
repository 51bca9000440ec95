package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import java.time.Instant;

/**
 * The parent of an application that has gone. Its pods come by another watch, and so may be seen only now, with nothing
 * else to say whose they are.
 */
@Stored("parent keptUntil")
public record FormerParent(AppRef parent, Instant keptUntil) {}
