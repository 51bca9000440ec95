package io.podledger.kinds.spark;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Ending;
import io.podledger.model.facts.Facts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A SparkApplication of Apache's operator.
 *
 * @param spec absent if it could not be read
 * @param ownAppId whether {@code spark.app.id} is set; its value is not on the allow-list
 * @param attempt counted from 0
 * @param attemptEnd how the current attempt ended, from the history: the final states do not say
 */
@Stored(tag = "ApacheApplicationFacts", value = "spec ownAppId state attempt startTime attemptEnd")
@JsonTypeName("apacheApplication")
public record ApacheApplicationFacts(
        @Nullable SparkSpec spec,
        boolean ownAppId,
        String state,
        long attempt,
        @Nullable Instant startTime,
        @Nullable Ending attemptEnd)
        implements Facts {}
