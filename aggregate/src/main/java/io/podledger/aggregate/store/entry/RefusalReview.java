package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.output.Refused;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the applications that lack pods, in a namespace that has some.
 *
 * @param due something has changed since they were last judged
 */
@Stored("due refused")
public record RefusalReview(boolean due, @Nullable Refused refused) {}
