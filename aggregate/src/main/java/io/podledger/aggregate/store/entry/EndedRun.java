package io.podledger.aggregate.store.entry;

import io.podledger.kinds.spi.Ids;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A run that has ended. It becomes a completion when the spans that it reports are in.
 *
 * @param seenAt when its end was observed
 * @param created for a run that is a pod, which consumes from its creation
 */
@Stored("run parent end pods seenAt created profile")
public record EndedRun(
        RunEntry run,
        @Nullable AppRef parent,
        RunEnd end,
        Ids pods,
        Instant seenAt,
        @Nullable Instant created,
        RunProfile profile) {}
