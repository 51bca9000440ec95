package io.podledger.aggregate.live;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.RunEnd;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.Meta;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change within one namespace. Projections see nothing of an object but these. */
public sealed interface Delta {

    /**
     * A difference in an application's figures, from now on. The changes of an application add up to its figures.
     *
     * @param byClass the same difference as quotas see it, by class of pod
     */
    record Change(AppRef application, Figures figures, QuotaUse byClass) implements Delta {}

    /**
     * A pod or a claim has come, holds something else or for someone else, or has gone.
     *
     * @param was whose it was; absent if it is new
     * @param is absent if it has gone
     */
    record Held(
            GroupKind kind,
            String uid,
            @Nullable AppRef was,
            @Nullable Holder is,
            Dates dates) implements Delta {}

    /** A node has come, offers something else, or has gone. */
    record Supplied(
            String uid, @Nullable Meta node, @Nullable Supply supply, Dates dates) implements Delta {}

    /** A quota's object has gone. One that has its name now is another. */
    record QuotaRemoved(String name) implements Delta {}

    /** The part of an application's figures that no pod stands behind has changed. */
    record Declares(ApplicationState application, Unstarted was, Unstarted is) implements Delta {}

    /** An application turns out to have declared that in a gap. */
    record DeclaredBefore(ApplicationState application, Amount declared, Amount recurring, Instant since, Instant until)
            implements Delta {}

    /** An application's declaration had ended by then, which was in a gap. */
    record DeclarationEnded(AppRef application, Instant at) implements Delta {}

    /** A difference in what the namespace's suspended applications will ask for. */
    record WaitingChange(Amount difference) implements Delta {}

    /**
     * An application's spans are to bear another object, parent, team, queue or labels.
     *
     * @param at before now if the object that says so was created in a gap
     * @param born the creation of that object, if it is new: a pod that is no older has been its own all along
     */
    record Reattributed(
            ApplicationState application,
            Instant at,
            @Nullable Instant born) implements Delta {

        public boolean wasBornBy(Instant time) {
            return born != null && !time.isBefore(born);
        }
    }

    /**
     * All that the namespace holds, as changes from nothing. A sum that differs must be set right, and the namespace told.
     *
     * @param present what would open the spans and the runs that are under way
     */
    record Recounted(List<Change> whole, Amount waiting, List<Delta> present) implements Delta {}

    /**
     * An application appeared, changed in any way, or went.
     *
     * @param before absent if it is new
     */
    record Restated(ApplicationState application, @Nullable ApplicationEntry before) implements Delta {}

    /** With {@code again}, the same object has had a run before. */
    record RunBegan(String uid, AppRef application, boolean again) implements Delta {}

    /**
     * A run has ended, and must be announced.
     *
     * @param pods what the application's pods called it
     * @param at when it did, which is before now if that was in a gap
     * @param created for a run that is a pod, which consumes from its creation
     */
    record RunEnded(
            String uid,
            AppRef application,
            @Nullable AppRef parent,
            RunEnd end,
            Ids pods,
            Instant at,
            @Nullable Instant created,
            RunProfile profile)
            implements Delta {}
}
