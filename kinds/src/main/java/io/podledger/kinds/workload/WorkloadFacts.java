package io.podledger.kinds.workload;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Requirement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Deployment, StatefulSet, DaemonSet, ReplicaSet or Rollout.
 *
 * @param replicas how many pods it wants
 * @param selector with each of {@code matchLabels} as an {@code In} term
 * @param unscaled it is a manifest with no replicas, which leaves them as they are
 * @param refused its controller says that it cannot create a pod
 */
@Stored(tag = "WorkloadFacts", value = "replicas selector template unscaled refused rollout")
@JsonTypeName("workload")
public record WorkloadFacts(
        long replicas,
        List<Requirement> selector,
        PodSpec template,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unscaled,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean refused,

        @Nullable Rollout rollout)
        implements Facts {
    public WorkloadFacts scaledTo(long count) {
        return new WorkloadFacts(count, selector, template, false, refused, rollout);
    }
}
