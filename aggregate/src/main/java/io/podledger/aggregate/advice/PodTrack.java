package io.podledger.aggregate.advice;

import io.podledger.model.Stored;
import io.podledger.model.event.PodSample;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pod's latest sample, and where the recommender is with its containers.
 *
 * @param sample absent if an OOM kill is all that is known
 * @param containers by the name under which they are advised
 */
@Stored("uid polledAt sample containers")
public record PodTrack(
        String uid, Instant polledAt, @Nullable PodSample sample, Map<String, ContainerState> containers) {}
