package io.podledger.kinds.spark;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A SparkApplication of Kubeflow's operator.
 *
 * @param spec absent if it could not be read; the status still tells how the run goes
 * @param errorMessage redacted and cut short
 */
@Stored(tag = "KubeflowApplicationFacts", value = """
        spec suspend state errorMessage submissionId sparkApplicationId submissionAttempts executionAttempts
        lastSubmissionAttemptTime terminationTime""")
@JsonTypeName("kubeflowApplication")
public record KubeflowApplicationFacts(
        @Nullable SparkSpec spec,
        boolean suspend,
        String state,
        @Nullable String errorMessage,
        @Nullable String submissionId,
        @Nullable String sparkApplicationId,
        long submissionAttempts,
        long executionAttempts,
        @Nullable Instant lastSubmissionAttemptTime,
        @Nullable Instant terminationTime)
        implements Facts {}
