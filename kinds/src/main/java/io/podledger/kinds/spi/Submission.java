package io.podledger.kinds.spi;

import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Volume;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest would have, if it were applied.
 *
 * @param stages by their places among the sets, those that can be there at once; empty if all can
 * @param claims those that its operator makes for it, and for no one pod
 * @param executors present where the last set can grow and shrink as Spark's executors do
 * @param unknown why its pods cannot be known in advance; there are no sets then
 * @param leftOut what it may have beyond those pods
 * @param elsewhere its pods are made in another cluster
 */
public record Submission(
        List<PodSet> podSets,
        List<List<Integer>> stages,
        List<Volume> claims,
        @Nullable ExecutorCounts executors,
        @Nullable String unknown,
        List<String> leftOut,
        boolean elsewhere,
        @Nullable Run run) {

    /**
     * What a schedule makes for each run.
     *
     * @param exclusive it never has two at once
     */
    public record Run(GroupKind kind, boolean exclusive) {}

    public static Submission of(List<PodSet> podSets, @Nullable ExecutorCounts executors) {
        return new Submission(podSets, List.of(), List.of(), executors, null, List.of(), false, null);
    }

    public static Submission of(PodSet... podSets) {
        return of(List.of(podSets), null);
    }

    public static Submission unknown(String why) {
        return new Submission(List.of(), List.of(), List.of(), null, why, List.of(), false, null);
    }

    public Submission asARunOf(GroupKind kind, boolean exclusive) {
        return new Submission(
                podSets, stages, claims, executors, unknown, leftOut, elsewhere, new Run(kind, exclusive));
    }

    public Submission elsewhereIf(boolean away) {
        return new Submission(podSets, stages, claims, executors, unknown, leftOut, away, run);
    }

    /** The sets of each stage. */
    public List<List<PodSet>> atOnce() {
        return stages.isEmpty()
                ? List.of(podSets)
                : stages.stream()
                        .map(stage -> stage.stream().map(podSets::get).toList())
                        .toList();
    }

    /** For each key, the most that it has at once, if a pod takes so much. */
    public Amount peak(Function<PodSet, Amount> each) {
        return atOnce().stream()
                .map(stage -> stage.stream()
                        .map(set -> each.apply(set).times(set.count()))
                        .reduce(Amount.NONE, Amount::plus))
                .reduce(Amount.NONE, Amount::max);
    }
}
