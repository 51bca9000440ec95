package io.podledger.ingest;

import io.podledger.model.sample.PodUsage;
import io.podledger.model.sample.Sampling;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where pods' use comes from. */
@FunctionalInterface
public interface MetricsSource {
    /** Passes on the pods of one namespace, or of all, and says how that went. */
    Sampling.State read(@Nullable String namespace, Consumer<PodUsage> each);
}
