package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * How an application's current run has fared, with its descendants.
 *
 * @param createdAt absent until a run is seen to begin
 * @param disruptions by reason
 * @param whole ingest has told of all its disruptions
 */
@Stored("createdAt firstPlacedAt disruptions whole")
public record RunMarks(
        @Nullable Instant createdAt, @Nullable Instant firstPlacedAt, Amount disruptions, boolean whole) {
    public static final RunMarks NONE = new RunMarks(null, null, Amount.NONE, false);

    private static final String SUSPENDED = "Suspended";

    /** Anyone who may write a pod's status can make up a reason. */
    private static final int MOST_REASONS = 16;

    /** Its pods may have been seen before it. What came before it was a namesake's. */
    public RunMarks begun(@Nullable Instant at, boolean told) {
        boolean inherited = createdAt != null || (at != null && firstPlacedAt != null && firstPlacedAt.isBefore(at));
        return new RunMarks(at, null, inherited ? Amount.NONE : disruptions, told)
                .placed(
                        inherited && (at == null || firstPlacedAt == null || !firstPlacedAt.isAfter(at))
                                ? null
                                : firstPlacedAt);
    }

    public RunMarks placed(@Nullable Instant at) {
        return at == null
                        || (firstPlacedAt != null && !at.isBefore(firstPlacedAt))
                        || (createdAt != null && at.isBefore(createdAt.truncatedTo(ChronoUnit.SECONDS)))
                ? this
                : new RunMarks(createdAt, at, disruptions, whole);
    }

    public RunMarks disrupted(String reason) {
        return with(Amount.of(
                disruptions.size() < MOST_REASONS || disruptions.get(reason).signum() > 0 ? reason : "Disrupted", 1));
    }

    /** To be held before any pod has had a node is only to wait. */
    public RunMarks suspended() {
        return firstPlacedAt == null ? this : disrupted(SUSPENDED);
    }

    /** With what is new of a child. That is suspended with its parent, which counts once. */
    public RunMarks withNews(RunMarks was, RunMarks is) {
        return placed(is.firstPlacedAt)
                .with(is.disruptions.beyond(was.disruptions).without(SUSPENDED));
    }

    /** Absent if no pod was seen to get a node, or the run's beginning was not seen. */
    public @Nullable Long waitSeconds() {
        return createdAt == null || firstPlacedAt == null
                ? null
                : Long.valueOf(Math.max(0, firstPlacedAt.getEpochSecond() - createdAt.getEpochSecond()));
    }

    private RunMarks with(Amount more) {
        return more.isEmpty() ? this : new RunMarks(createdAt, firstPlacedAt, disruptions.plus(more), whole);
    }
}
