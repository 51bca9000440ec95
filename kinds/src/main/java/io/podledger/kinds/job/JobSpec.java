package io.podledger.kinds.job;

import io.podledger.model.Stored;
import io.podledger.model.facts.PodTemplate;
import org.jspecify.annotations.Nullable;

/** What a Job runs, and how many pods at once. */
@Stored("template parallelism completions")
public record JobSpec(
        PodTemplate template, long parallelism, @Nullable Long completions) {
    public long podsAtOnce() {
        return completions == null ? parallelism : Math.min(parallelism, completions);
    }
}
