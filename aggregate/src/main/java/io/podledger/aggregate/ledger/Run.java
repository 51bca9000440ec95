package io.podledger.aggregate.ledger;

import io.podledger.model.rules.RunStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The current run of a defining object.
 *
 * @param last the latest status; for a run that has ended, the one that ended it
 * @param firstRevision the object's revision when the run was first seen
 * @param inherited a submission that belongs to the run before, and so cannot name this one
 * @param started something was started, so that an edit has something to supersede
 */
public record Run(
        RunStatus last,
        String firstRevision,
        @Nullable String inherited,
        boolean started,
        @Nullable Instant startedAt) {}
