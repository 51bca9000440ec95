package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import org.jspecify.annotations.Nullable;

/**
 * An application whose next pod the API server would refuse, or that could not have all its pods in an empty namespace.
 *
 * @param wants what the pods that it lacks would ask for
 * @param quota with the resource, what stops it; absent if it is not a want of room
 * @param shortfall by resource, the most that any quota lacks for all those pods
 */
@Stored("application wants reason quota resource shortfall neverFits")
public record Refusal(
        AppRef application,
        Amount wants,
        String reason,
        @Nullable String quota,
        @Nullable String resource,
        Amount shortfall,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean neverFits) {}
