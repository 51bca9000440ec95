package io.podledger.model.output;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.AppRef;
import io.podledger.model.Position;
import io.podledger.model.Schema;
import io.podledger.model.Stored;
import io.podledger.model.Versioned;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Cause;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value of the {@code completions} topic: one run has ended.
 *
 * @param finishedAt as the object states it, or else when the end was observed
 * @param backfill the run had already ended when it was first seen
 * @param stillHeld what the pods of the application and its descendants were charged at {@code position}
 * @param resourceSeconds what its pods held from {@code meteredSince} on; absent in a backfill, unless its pods tell
 * @param meteredUntil where that is not {@code observedAt}, because the run ended in a gap
 * @param blindShare of the run's time; absent in what 0.1.0 announced
 * @param topLevel the highest in its tree that has completions, which may be itself; absent likewise
 * @param waitSeconds from {@code createdAt} until its first pod was placed; absent if none was seen to be
 * @param disruptions how many for each reason; absent where that is not known
 * @param sparkName what spark-submit was given as its name
 */
@Stored("""
        id cluster namespace group kind name uid parent outcome startedAt finishedAt observedAt backfill
        attempt sparkApplicationId yunikornApplicationId errorMessage stillHeld meteredSince resourceSeconds
        peak capped position meteredUntil blindShare topLevel team labels queue failure createdAt waitSeconds disruptions sparkName""")
@Schema(1)
public record Completion(
        String id,
        String cluster,
        String namespace,
        String group,
        String kind,
        String name,
        String uid,
        @Nullable AppRef parent,
        Outcome outcome,
        @Nullable Instant startedAt,
        Instant finishedAt,
        Instant observedAt,
        boolean backfill,
        @Nullable Long attempt,
        @Nullable String sparkApplicationId,
        @Nullable String yunikornApplicationId,
        @Nullable String errorMessage,
        Amount stillHeld,
        @Nullable Instant meteredSince,
        @Nullable Map<String, String> resourceSeconds,
        @Nullable Amount peak,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean capped,
        Position position,
        @Nullable Instant meteredUntil,
        @Nullable BigDecimal blindShare,
        @Nullable AppRef topLevel,
        @Nullable String team,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> labels,

        @Nullable String queue,
        @Nullable Cause failure,
        @Nullable Instant createdAt,
        @Nullable Long waitSeconds,
        @Nullable Amount disruptions,
        @Nullable String sparkName)
        implements Versioned {

    public enum Outcome {
        SUCCEEDED,
        FAILED,
        /** Seen removed before it ended. */
        DELETED,
        /** A spec edit restarted it. */
        SUPERSEDED,
        /** It vanished during a blind interval. */
        UNKNOWN
    }

    public AppRef application() {
        return new AppRef(group, kind, name);
    }

    public boolean isTopLevel() {
        return topLevel == null || topLevel.equals(application());
    }

    /** As far as is known. */
    public Instant began() {
        return requireNonNullElse(startedAt, requireNonNullElse(meteredSince, finishedAt));
    }
}
