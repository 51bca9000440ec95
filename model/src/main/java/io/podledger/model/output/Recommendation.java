package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Schema;
import io.podledger.model.Stored;
import io.podledger.model.Versioned;
import io.podledger.model.amount.Amount;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value of the {@code recommendations} topic: what one workload's containers should request.
 *
 * @param vpaName the VPA whose policy has been applied
 * @param saving the sum of the containers' savings; negative where they need more
 * @param writeback for each VPA of this workload that names podledger, what it is to be told
 */
@Stored("cluster namespace group kind name vpaName containers saving spark writeback")
@Schema(1)
public record Recommendation(
        String cluster,
        String namespace,
        String group,
        String kind,
        String name,
        @Nullable String vpaName,
        List<Advice> containers,
        Amount saving,
        @Nullable SparkAdvice spark,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ForVpa> writeback)
        implements Versioned {
    /**
     * One container.
     *
     * @param pods how many had it when it was last sampled; for Spark, on average
     * @param requests what each of those requested, on average
     * @param saving what they requested together, less what they would
     */
    @Stored("name pods requests target lowerBound upperBound uncappedTarget saving history")
    public record Advice(
            String name,
            long pods,
            Amount requests,
            Amount target,
            Amount lowerBound,
            Amount upperBound,
            Amount uncappedTarget,
            Amount saving,
            Evidence history) {}

    /**
     * How much stands behind a container's figures.
     *
     * @param days VPA's confidence, which narrows the bounds
     */
    @Stored("samples since until days oomKills")
    public record Evidence(long samples, Instant since, Instant until, BigDecimal days, long oomKills) {}

    /**
     * One VPA's status, as of that generation of its spec.
     *
     * @param unsupported why its target selects nothing
     * @param checkpoints by container
     */
    @Stored("name uid generation unsupported noPods containers checkpoints")
    public record ForVpa(
            String name,
            String uid,
            @Nullable Long generation,
            @Nullable String unsupported,
            boolean noPods,
            Map<String, Estimate> containers,
            Map<String, Checkpoint> checkpoints) {}

    public Recommendation withoutWriteback() {
        return new Recommendation(cluster, namespace, group, kind, name, vpaName, containers, saving, spark, List.of());
    }
}
