package io.podledger.aggregate.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a manifest's pods would be admitted.
 *
 * @param mostExecutors absent where no quota limits them, or where not even the driver fits
 * @param atMaxExecutors with dynamic allocation; where that has no maximum, its executors are absent
 * @param largestHolders of the binding resource, within the binding quota
 */
public record FitAnswer(
        @JsonUnwrapped Trial trial,
        @Nullable Long mostExecutors,
        @Nullable Trial atMaxExecutors,
        List<Holder> largestHolders,
        List<String> notConsidered,
        @JsonUnwrapped @Nullable Remarks remarks) {

    /**
     * What else its reader should know.
     *
     * @param podSets the sizes that were judged, each that of one pod or claim
     * @param admittedNow the API server would admit it as things stand, since it knows nothing of pods that are yet to come
     * @param alsoShort the other resources that fall short, each in its tightest quota
     * @param unjudged keys of the quotas that podledger cannot tell the manifest's use of
     * @param warnings why it may not run, though it is admitted
     * @param queue what Kueue would do with it
     */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Remarks(
            List<Sized> podSets,
            boolean admittedNow,
            List<Binding> alsoShort,
            List<String> unjudged,
            List<String> warnings,
            @Nullable Queued queue) {}

    /**
     * A job's prospects in its queue.
     *
     * @param flavors those that it would start in
     * @param shortfall what it lacks to start, in the flavor that comes nearest
     */
    public record Queued(
            String localQueue,
            @Nullable String clusterQueue,
            Start start,
            String reason,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> flavors,
            Amount shortfall) {}

    /** From the best to the worst. */
    public enum Start {
        NOW,
        UNKNOWN,
        WAITS,
        NEVER
    }

    public record Sized(AppRef application, String name, long count, Amount amount) {}

    public enum Verdict {
        FITS,
        DOES_NOT_FIT,
        CANNOT_TELL;

        int severity() {
            return this == FITS ? 0 : this == CANNOT_TELL ? 1 : 2;
        }
    }

    /**
     * The answer for one number of executors.
     *
     * @param needs all its pods together, with the LimitRanges' defaults
     * @param binding where it falls shortest; or, if it fits, where it leaves least
     * @param shortfall by resource, the most that any quota lacks
     * @param refusals why its pods would be refused whatever the headroom
     */
    public record Trial(
            Verdict verdict,
            String reason,
            @Nullable Long executors,
            Amount needs,
            @Nullable Binding binding,
            Amount shortfall,
            List<String> refusals) {

        static Trial refused(String reason) {
            return new Trial(Verdict.DOES_NOT_FIT, reason, null, Amount.NONE, null, Amount.NONE, List.of(reason));
        }

        Trial doubted(String why) {
            return saying(Verdict.CANNOT_TELL, why + "; by what is known, " + reason);
        }

        Trial saying(Verdict other, String why) {
            return new Trial(other, why, executors, needs, binding, shortfall, refusals);
        }
    }

    /**
     * One resource of one quota.
     *
     * @param replaces what the same application has already, and would give back
     */
    public record Binding(
            String quota,
            String resource,
            BigInteger hard,
            BigInteger used,
            BigInteger held,
            BigInteger drift,
            BigInteger pending,
            BigInteger free,
            BigInteger needs,
            BigInteger replaces,
            BigInteger shortfall) {}

    public record Holder(@JsonUnwrapped AppRef application, BigInteger committed) {}

    /** For a manifest that would never come to have pods. */
    public static FitAnswer refused(String reason) {
        return new FitAnswer(Trial.refused(reason), null, null, List.of(), List.of(), null);
    }

    /** For a manifest whose pods cannot be known in advance. */
    public static FitAnswer unknown(String why) {
        var trial = new Trial(Verdict.CANNOT_TELL, why, null, Amount.NONE, null, Amount.NONE, List.of());
        return new FitAnswer(trial, null, null, List.of(), List.of(), null);
    }

    public FitAnswer doubted(String why) {
        return new FitAnswer(
                trial.doubted(why),
                mostExecutors,
                atMaxExecutors == null ? null : atMaxExecutors.doubted(why),
                largestHolders,
                notConsidered,
                remarks);
    }

    public FitAnswer withHolders(List<Holder> holders) {
        return new FitAnswer(trial, mostExecutors, atMaxExecutors, holders, notConsidered, remarks);
    }

    public boolean fits() {
        return trial.verdict == Verdict.FITS;
    }

    List<Sized> podSets() {
        return remarks == null ? List.of() : remarks.podSets;
    }

    FitAnswer during(String moment) {
        return with(trial.saying(trial.verdict, moment + ": " + trial.reason), notConsidered, remarks);
    }

    FitAnswer noting(List<String> notes) {
        return with(
                trial,
                Stream.concat(notes.stream(), notConsidered.stream()).distinct().toList(),
                remarks);
    }

    /** With the pods that it has at other moments. */
    FitAnswer alsoSizing(List<Sized> others) {
        Set<AppRef> sized = podSets().stream().map(Sized::application).collect(Collectors.toSet());
        return remarks == null
                ? this
                : with(
                        trial,
                        notConsidered,
                        new Remarks(
                                Stream.concat(
                                                remarks.podSets.stream(),
                                                others.stream()
                                                        .filter(one -> !sized.contains(one.application))
                                                        .distinct())
                                        .toList(),
                                remarks.admittedNow,
                                remarks.alsoShort,
                                remarks.unjudged,
                                remarks.warnings,
                                remarks.queue));
    }

    /** A yes means that it starts now. */
    FitAnswer queued(Queued queue) {
        Remarks said = requireNonNull(remarks);
        Verdict ofQueue = switch (queue.start) {
            case NOW -> Verdict.FITS;
            case UNKNOWN -> Verdict.CANNOT_TELL;
            case WAITS, NEVER -> Verdict.DOES_NOT_FIT;
        };
        boolean decides = ofQueue.severity() > trial.verdict.severity() || (fits() && trial.binding == null);
        return new FitAnswer(
                decides ? trial.saying(ofQueue, queue.reason) : trial,
                null,
                null,
                largestHolders,
                Stream.concat(
                                Stream.of("the order of the queue, preemption, and Kueue's own settings"),
                                notConsidered.stream())
                        .toList(),
                new Remarks(
                        said.podSets,
                        said.admittedNow && queue.start == Start.NOW,
                        said.alsoShort,
                        said.unjudged,
                        said.warnings,
                        queue));
    }

    private FitAnswer with(Trial other, List<String> notes, @Nullable Remarks said) {
        return new FitAnswer(other, mostExecutors, atMaxExecutors, largestHolders, notes, said);
    }
}
