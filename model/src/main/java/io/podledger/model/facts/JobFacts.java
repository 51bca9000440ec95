package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.internal.Internal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A Job.
 *
 * @param end its Complete or Failed condition
 */
@JsonTypeName("job")
public record JobFacts(
        JobSpec spec,
        boolean suspend,
        @Nullable Instant startTime,
        long failedPods,
        @Nullable Ending end,
        @Internal @Nullable String failureReason,
        @Internal @Nullable Long succeededPods)
        implements Facts {

    public JobFacts(JobSpec spec, boolean suspend, @Nullable Instant startTime, long failedPods, @Nullable Ending end) {
        this(spec, suspend, startTime, failedPods, end, null, null);
    }

    /** How many pods it would have at once from now on. */
    @Internal
    public long podsLeft() {
        Long completions = spec.completions();
        long done = succeededPods == null ? 0 : succeededPods;
        // With no number of completions, the first pod to succeed ends the making of more.
        return end != null || (completions == null && done > 0)
                ? 0
                : completions == null
                        ? spec.parallelism()
                        : Math.max(0, Math.min(spec.parallelism(), completions - done));
    }
}
