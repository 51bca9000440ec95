package io.podledger.kinds.spi;

import io.podledger.model.GroupKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pods that a manifest would have at once, if it were applied.
 *
 * @param replacesItsNamesake they take the place of the pods of the application that has its name
 * @param executors present where the last set can grow and shrink as Spark's executors do
 * @param unknown why its pods cannot be known in advance; there are no sets then
 * @param leftOut what it may have beyond those pods
 */
public record Submission(
        List<PodSet> podSets,
        boolean replacesItsNamesake,
        @Nullable ExecutorCounts executors,
        @Nullable String unknown,
        List<String> leftOut,
        @Nullable Run run) {

    /**
     * What a schedule makes for each run.
     *
     * @param exclusive it never has two at once
     */
    public record Run(GroupKind kind, boolean exclusive) {}

    public Submission(
            List<PodSet> podSets,
            boolean replacesItsNamesake,
            @Nullable ExecutorCounts executors,
            @Nullable String unknown,
            List<String> leftOut) {
        this(podSets, replacesItsNamesake, executors, unknown, leftOut, null);
    }

    public Submission asARunOf(GroupKind kind, boolean exclusive) {
        return new Submission(podSets, false, executors, unknown, leftOut, new Run(kind, exclusive));
    }

    public static Submission replacing(List<PodSet> podSets) {
        return new Submission(podSets, true, null, null, List.of());
    }

    /** As a pod does, or one run of a schedule. */
    public static Submission adding(List<PodSet> podSets) {
        return new Submission(podSets, false, null, null, List.of());
    }
}
