package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;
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
        @Nullable Ending end) implements Facts {}
