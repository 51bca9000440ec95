package io.podledger.kinds.kueue;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Facts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Kueue's Workload: one job's place in a LocalQueue.
 *
 * @param requests of all its pods
 * @param clusterQueue the one that has reserved quota for it
 * @param reserved by flavor, without its pods that are done
 * @param reason Kueue's word for why it has no quota, or is not yet admitted
 */
@Stored(tag = "QueuedFacts", value = "localQueue requests stage clusterQueue reserved reason")
@JsonTypeName("queued")
public record QueuedFacts(
        String localQueue,
        Amount requests,
        Stage stage,
        @Nullable String clusterQueue,
        Map<String, Amount> reserved,
        @Nullable String reason)
        implements Facts {

    public enum Stage {
        PENDING,
        /** It has its quota, and waits for admission checks. */
        RESERVED,
        ADMITTED,
        /** It is not queued until someone activates it. */
        INACTIVE,
        FINISHED
    }
}
