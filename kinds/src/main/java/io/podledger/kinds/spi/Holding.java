package io.podledger.kinds.spi;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a pod, or a BCS TaskGroup, adds to its application.
 *
 * @param parent the application's parent, where the pod's labels tell
 * @param held nothing once the pod has ended, or has overstayed its deletion
 * @param releasedAfter when a pod that is being deleted stops being charged
 * @param podClass which quotas count it; absent for a TaskGroup, which none does
 * @param roundedUp the thousandths by which {@code held} is more than the exact charge
 * @param nodeClass of the node that it is placed on, if that is known
 * @param billed the keys of {@link Billed}; absent if it has none
 */
@Stored("application parent ids held placed releasedAfter podClass roundedUp nodeClass billed")
public record Holding(
        AppRef application,
        @Nullable AppRef parent,
        @Nullable Ids ids,
        Amount held,
        boolean placed,
        @Nullable Instant releasedAfter,
        @Nullable PodClass podClass,
        Amount roundedUp,
        @Nullable String nodeClass,
        @Nullable Amount billed) {
    public Holding {
        billed = billed == null || billed.isEmpty() ? null : billed;
    }

    /** What its span has. */
    public Amount spanned() {
        return billed == null || held.isEmpty() ? held : held.plus(billed);
    }

    /** Whenever each is to be released. */
    public boolean addsTheSameAs(Holding other) {
        return equals(new Holding(
                other.application,
                other.parent,
                other.ids,
                other.held,
                other.placed,
                releasedAfter,
                other.podClass,
                other.roundedUp,
                other.nodeClass,
                other.billed));
    }

    public Holding placedOn(@Nullable String classOfNode) {
        return new Holding(
                application, parent, ids, held, true, releasedAfter, podClass, roundedUp, classOfNode, billed);
    }

    public Holding released() {
        return new Holding(application, parent, ids, Amount.NONE, placed, null, podClass, Amount.NONE, nodeClass, null);
    }

    public Holding map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) {
        return new Holding(
                application,
                parent,
                ids,
                amounts.apply(held),
                placed,
                releasedAfter,
                podClass == null ? null : classes.apply(podClass),
                amounts.apply(roundedUp),
                nodeClass,
                billed);
    }

    public Amount placedAmount() {
        return placed ? held : Amount.NONE;
    }

    public QuotaUse quotaUse() {
        return podClass == null || (podClass.claim() && held.isEmpty())
                ? QuotaUse.NONE
                : QuotaUse.ofStoredPod(podClass, held, roundedUp);
    }
}
