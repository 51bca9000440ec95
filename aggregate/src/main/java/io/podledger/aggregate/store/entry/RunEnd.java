package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.output.Completion;

/**
 * How a run ended.
 *
 * @param backfill it had ended already when it was first seen
 */
@Stored("run outcome backfill")
public record RunEnd(Run run, Completion.Outcome outcome, boolean backfill) {}
