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
        @Internal @Nullable String failureReason)
        implements Facts {

    public JobFacts(JobSpec spec, boolean suspend, @Nullable Instant startTime, long failedPods, @Nullable Ending end) {
        this(spec, suspend, startTime, failedPods, end, null);
    }
}
