package io.podledger.aggregate.totals;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.QuotaFacts;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sums a namespace's figures, and decides which records of the two tables have changed. */
public final class Totals implements Projection {
    private final FirstRecords firstRecords;

    public Totals(Namespaces namespaces) {
        this.firstRecords = new FirstRecords(namespaces);
    }

    @Override
    public void apply(NamespaceState state, @Nullable NamespaceEntry before, List<Delta> deltas) {
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Change change) {
                state.figures = state.figures.plus(change.figures());
            } else if (delta instanceof Delta.Recounted recounted) {
                Figures sum =
                        recounted.whole().stream().map(Delta.Change::figures).reduce(Figures.NONE, Figures::plus);
                if (!sum.equals(state.figures)) {
                    state.foundWrong("totals");
                    state.figures = sum;
                }
            } else if (delta instanceof Delta.Restated restated) {
                restate(state.name, restated.application(), restated.before());
            }
        }
        if (state.figures.hasNegative() || !(state.hasObjects() || state.figures.equals(Figures.NONE))) {
            state.foundWrong("totals");
        }
        if (!state.hasObjects()) {
            state.close();
        } else if (before == null || showsChange(before, requireNonNull(state.entry()))) {
            state.restamp();
        }
    }

    @Override
    public void afterEvent() {
        firstRecords.advance();
    }

    private static void restate(
            NamespaceKey namespace, ApplicationState application, @Nullable ApplicationEntry before) {
        if (!application.exists()) {
            application.close();
        } else if (before == null || showsChange(namespace, before, requireNonNull(application.entry()))) {
            application.restamp();
            if (isNewVersion(
                    before == null ? null : before.defined(),
                    requireNonNull(application.entry()).defined())) {
                // A scheduler waits for this record's position.
                application.publishNow();
            }
        }
    }

    /** Whether it is a new object, or an edit to one. */
    private static boolean isNewVersion(ApplicationEntry.@Nullable Defined was, ApplicationEntry.@Nullable Defined is) {
        return is != null
                && (was == null || !was.uid().equals(is.uid()) || !Objects.equals(was.generation(), is.generation()));
    }

    /** Most changes show without making either record. */
    private static boolean showsChange(NamespaceKey namespace, ApplicationEntry was, ApplicationEntry is) {
        return !was.held().capped().equals(is.held().capped())
                || !was.placed().capped().equals(is.placed().capped())
                || !was.toRecord(namespace).equals(is.toRecord(namespace));
    }

    private static boolean showsChange(NamespaceEntry was, NamespaceEntry is) {
        return was.unreadable() != is.unreadable()
                || !Objects.equals(was.waiting(), is.waiting())
                || !was.figures().capped().equals(is.figures().capped())
                || countsOtherPods(was, is)
                || (!(was.quotas().isEmpty() && is.quotas().isEmpty())
                        && !(was.quotas().equals(is.quotas())
                                && was.wholeUse().equals(is.wholeUse())
                                && was.counted().equals(is.counted()))
                        && !was.quotaRecords().equals(is.quotaRecords()));
    }

    /** Most changes to a quota are that, and making two records to compare would be most of their work. */
    private static boolean countsOtherPods(NamespaceEntry was, NamespaceEntry is) {
        for (var quota : is.quotas().entrySet()) {
            QuotaFacts earlier = was.quotas().get(quota.getKey());
            Quantity before = earlier == null ? null : earlier.used().get(Amount.PODS);
            Quantity now = quota.getValue().used().get(Amount.PODS);
            if (before != null
                    && now != null
                    && quota.getValue().hard().containsKey(Amount.PODS)
                    && !before.units().equals(now.units())) {
                return true;
            }
        }
        return false;
    }
}
