package io.podledger.aggregate.ledger.internal;

import io.podledger.model.Stored;
import io.podledger.model.internal.quota.Refused;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the applications that lack pods, in a namespace that has some.
 *
 * @param due something has changed since they were last judged
 */
@Stored("due refused")
public record Review(boolean due, @Nullable Refused refused) {}
