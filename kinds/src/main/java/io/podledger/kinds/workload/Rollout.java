package io.podledger.kinds.workload;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.ProblemException;
import io.podledger.model.Stored;

/**
 * How a Deployment replaces its pods.
 *
 * @param revision differs where the template's images or labels do; the rest of a template is not kept
 * @param maxUnavailable a count or a percentage; all of them for the strategy Recreate
 * @param doubles it has all its new pods before it stops an old one
 */
@Stored("revision maxUnavailable surges doubles")
public record Rollout(
        String revision,
        String maxUnavailable,
        boolean surges,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean doubles) {
    /** How many pods it stops before it needs room for a new one. */
    public long unavailableOf(long replicas) {
        long stated = maxUnavailable.endsWith("%")
                ? replicas * Long.parseLong(maxUnavailable.substring(0, maxUnavailable.length() - 1)) / 100
                : Long.parseLong(maxUnavailable);
        return surges ? stated : Math.max(1, stated);
    }

    public Rollout {
        if (!maxUnavailable.matches("\\d{1,9}%?")) {
            throw new ProblemException(
                    "spec.strategy.rollingUpdate.maxUnavailable", "expected a count or a percentage");
        }
    }
}
