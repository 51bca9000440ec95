package io.podledger.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.metrics.PodUsage;
import io.podledger.model.event.Sampling;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where pods' use comes from. */
@FunctionalInterface
public interface MetricsSource {
    /** Passes on the pods of one namespace, or of all, and says how that went. */
    Sampling.State read(@Nullable String namespace, Consumer<PodUsage> each);

    /** The same for VerticalPodAutoscalerCheckpoints. */
    default Sampling.State readCheckpoints(@Nullable String namespace, Consumer<JsonNode> each) {
        return Sampling.State.ABSENT;
    }
}
