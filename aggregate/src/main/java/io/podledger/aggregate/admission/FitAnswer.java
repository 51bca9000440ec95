package io.podledger.aggregate.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import java.math.BigInteger;
import java.util.List;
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
     */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Remarks(
            List<Sized> podSets,
            boolean admittedNow,
            List<Binding> alsoShort,
            List<String> unjudged,
            List<String> warnings) {}

    public record Sized(AppRef application, String name, long count, Amount amount) {}

    public enum Verdict {
        FITS,
        DOES_NOT_FIT,
        CANNOT_TELL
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
            return new Trial(
                    Verdict.CANNOT_TELL,
                    why + "; by what is known, " + reason,
                    executors,
                    needs,
                    binding,
                    shortfall,
                    refusals);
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
        var trial = new Trial(
                Verdict.CANNOT_TELL, "its size is not known: " + why, null, Amount.NONE, null, Amount.NONE, List.of());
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
}
