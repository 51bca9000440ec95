package io.podledger.model.span;

import io.podledger.model.Stored;
import java.time.Instant;

/**
 * What an earlier release did not keep.
 *
 * @param at when it last ran
 * @param sumsUntil until then, spans are of whole applications, and not of pods
 * @param teamsSince before then, quotas are unknown, and teams are known only for namespaces
 */
@Stored("at sumsUntil teamsSince")
public record Upgraded(Instant at, Instant sumsUntil, Instant teamsSince) {
    public static final Upgraded NEVER = new Upgraded(Instant.EPOCH, Instant.EPOCH, Instant.EPOCH);
}
