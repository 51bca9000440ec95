package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod.
 *
 * @param reason the kubelet's one-word reason, such as Evicted
 * @param resized by container, what the kubelet reports where that is not what the spec says
 * @param exits by app container, those that have terminated
 * @param oomKills by app container, when it was last killed for want of memory
 * @param scheduledAt when it was given a node, unless that is its start time
 * @param stuck why it does no work: Unschedulable, SchedulingGated, or what a container waits for
 * @param nodeClass that of its node, where ingest knows the node
 * @param evictedAt by container, the bytes that it used when the pod was evicted for memory. That is among its oomKills
 * @param stoppedAt for a pod that has ended, when its sidecars and its sandbox had gone, if that was after its app containers
 * @param disruption the reason of its condition DisruptionTarget, while that is true
 */
@Stored(tag = "PodFacts", value = """
        spec nodeName phase reason qosClass startTime resizeInfeasible resized exits ready oomKills
        scheduledAt stuck nodeClass evictedAt stoppedAt disruption""")
@JsonTypeName("pod")
public record PodFacts(
        PodSpec spec,
        @Nullable String nodeName,
        String phase,
        @Nullable String reason,
        @Nullable String qosClass,
        @Nullable Instant startTime,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean resizeInfeasible,
        Map<String, Enacted> resized,
        Map<String, Exit> exits,
        @Nullable Ready ready,
        Map<String, Instant> oomKills,
        @Nullable Instant scheduledAt,
        @Nullable String stuck,
        @Nullable String nodeClass,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> evictedAt,
        @Nullable Instant stoppedAt,
        @Nullable Cause disruption)
        implements Facts {

    /** The Ready condition. */
    @Stored("status since")
    public record Ready(String status, @Nullable Instant since) {}

    @Stored("resources allocated")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Enacted(Resources resources, Map<String, Quantity> allocated) {}

    @Stored("code reason finishedAt")
    public record Exit(
            long code, @Nullable String reason, @Nullable Instant finishedAt) {}

    public boolean hasEnded() {
        return phase.equals("Succeeded") || phase.equals("Failed");
    }

    /** A pod can be marked for a disruption that never comes, so it counts once the pod is going. */
    public @Nullable Cause disruptionOf(Meta meta) {
        return disruption != null && (meta.deletionTimestamp() != null || phase.equals("Failed"))
                ? new Cause(disruption.reason(), null, meta.name(), null, disruption.at())
                : null;
    }

    public PodFacts on(String classOfNode) {
        return new PodFacts(
                spec,
                nodeName,
                phase,
                reason,
                qosClass,
                startTime,
                resizeInfeasible,
                resized,
                exits,
                ready,
                oomKills,
                scheduledAt,
                stuck,
                classOfNode,
                evictedAt,
                stoppedAt,
                disruption);
    }
}
