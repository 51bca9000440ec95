package io.podledger.kinds.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Ending;
import io.podledger.model.facts.Facts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A Job.
 *
 * @param end its Complete or Failed condition
 * @param retryDue it has not ended, and every pod that it has had has failed
 * @param elsewhere its pods are made in another cluster
 */
@Stored(
        tag = "JobFacts",
        value = "spec suspend startTime failedPods end failureReason succeededPods retryDue elsewhere")
@JsonTypeName("job")
public record JobFacts(
        JobSpec spec,
        boolean suspend,
        @Nullable Instant startTime,
        long failedPods,
        @Nullable Ending end,
        @Nullable String failureReason,
        @Nullable Long succeededPods,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean retryDue,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean elsewhere)
        implements Facts {

    /** How many pods it would have at once from now on. */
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
