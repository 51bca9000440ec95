package io.podledger.aggregate.store.entry;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Ids;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Problem;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.ApplicationRecord;
import io.podledger.model.output.Scale;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application, which lasts as long as it has a stored pod or claim, a defining object, a child or a reservation.
 *
 * @param pods how many are stored, charged or not
 * @param podUse what its pods count against quotas
 * @param parentByPods its parent by its pods' labels
 * @param ids what its latest pod called it; kept when the pods go, since the run may end after them
 * @param branch absent if it has never been in a tree
 *
 */
@Stored("""
        application pods held placed podUse parentByPods ids defined stamp branch profile reservation incarnation""")
public record ApplicationEntry(
        AppRef application,
        long pods,
        Amount held,
        Amount placed,
        QuotaUse podUse,
        @Nullable AppRef parentByPods,
        Ids ids,
        @Nullable Defined defined,
        ChangeStamp stamp,
        @Nullable TreePosition branch,
        @Nullable Profile profile,
        @Nullable Reservation reservation,
        @Nullable Incarnation incarnation) {

    /**
     * Tells it from an earlier application of its name.
     *
     * @param uid of its object, which its pods may outlast; absent while none has been seen
     * @param since when the first of its objects or pods came
     */
    @Stored("uid since")
    public record Incarnation(@Nullable String uid, Instant since) {}

    /** What the defining object says. */
    @Stored("""
            uid generation parent state declared recurring scale problem team labels waiting queue wantedPods""")
    public record Defined(
            String uid,
            @Nullable Long generation,
            @Nullable AppRef parent,
            String state,
            @Nullable Declared declared,
            Amount recurring,
            @Nullable Scale scale,
            @Nullable Problem problem,
            @Nullable String team,
            Map<String, String> labels,
            Amount waiting,
            @Nullable String queue,
            long wantedPods) {
        public static Defined of(
                Definition stated,
                Meta meta,
                @Nullable Problem unreadable,
                @Nullable String team,
                Map<String, String> labels) {
            return new Defined(
                    meta.uid(),
                    meta.generation(),
                    stated.parent() == null ? stated.owner() : stated.parent(),
                    stated.state(),
                    stated.declared(),
                    stated.recurring(),
                    stated.scale(),
                    unreadable == null ? stated.problem() : unreadable,
                    team,
                    labels,
                    stated.waiting(),
                    stated.queue(),
                    stated.wantedPods());
        }
    }

    public @Nullable Declared declared() {
        return defined == null ? null : defined.declared;
    }

    /** Its own, in which a parent declares and reserves only what its descendants have not committed. */
    public Figures figures() {
        Amount below = below().figures().committed();
        Amount declared = asked().beyond(below);
        return new Figures(
                held,
                placed,
                declared,
                held.max(declared).max(reserved().beyond(below)),
                defined == null ? Amount.NONE : defined.recurring);
    }

    /** Its pods, and those that it has yet to create. */
    public QuotaUse quotaUse() {
        return podUse.plus(pendingIf(declared()));
    }

    /** What it has yet to take of the quotas, if it declares that. */
    public QuotaUse pendingIf(@Nullable Declared declared) {
        QuotaUse pending = declared == null
                ? QuotaUse.NONE
                : declared.pendingBeyond(covered().max(reserved()));
        return reservation == null
                ? pending
                : pending.plus(reservation.declared().pendingBeyond(covered()))
                        .plus(QuotaUse.pending(
                                PodClass.ofClaim(List.of()), defined == null ? reservation.objects() : Amount.NONE));
    }

    /** Whether its own declaration has taken over all that was reserved for it. */
    public boolean coversItsReservation() {
        return reserved().beyond(covered().max(asked())).isEmpty();
    }

    /** How many more pods it should have now. */
    public long podsLacking() {
        long wanted = defined == null
                ? 0
                : Math.max(defined.wantedPods, asked().get(Amount.PODS).longValue());
        return wanted == 0 ? 0 : Math.max(0, wanted - covered().get(Amount.PODS).longValue());
    }

    /** What stands against what it declares already: its pods, and all that its descendants commit. */
    public Amount covered() {
        return held.plus(below().figures().committed());
    }

    /** With all its descendants. */
    public Subtotal subtotal() {
        Subtotal below = below();
        Figures sum = figures().plus(below.figures());
        return new Subtotal(
                new Figures(
                        sum.held(),
                        sum.placed(),
                        asked().max(below.figures().declared()),
                        sum.committed(),
                        sum.recurring()),
                // Children are resumed a moment after their parent, which declares their pods at once.
                (defined == null ? Amount.NONE : defined.waiting)
                        .max(below.waiting().beyond(asked())));
    }

    /** What it adds to its namespace's {@code waiting}. */
    public Amount ownWaiting() {
        return branch != null
                ? subtotal().waiting().minus(below().waiting())
                : defined == null ? Amount.NONE : defined.waiting;
    }

    public @Nullable AppRef parent() {
        return parentOf(defined, parentByPods, branch);
    }

    /** Pods and children that outlast its object stay in the tree. */
    public static @Nullable AppRef parentOf(
            @Nullable Defined defined, @Nullable AppRef parentByPods, @Nullable TreePosition branch) {
        if (defined != null) {
            return defined.parent == null ? parentByPods : defined.parent;
        }
        return parentByPods != null || branch == null ? parentByPods : branch.joinedTo();
    }

    public ApplicationRecord toRecord(NamespaceKey key) {
        return new ApplicationRecord(
                key.cluster(),
                key.namespace(),
                application.group(),
                application.kind(),
                application.name(),
                defined == null ? null : defined.uid,
                defined == null ? null : defined.generation,
                defined == null ? null : defined.state,
                parent(),
                defined == null ? null : defined.scale,
                figures().capped(),
                problem(),
                stamp.time(),
                stamp.position(),
                description(requireNonNullElse(profile, Profile.NEW)));
    }

    private ApplicationRecord.Description description(Profile kept) {
        boolean isParent = branch != null && branch.children() > 0;
        return new ApplicationRecord.Description(
                kept.tags().team(),
                kept.tags().labels(),
                defined == null ? null : defined.queue,
                kept.topLevel(),
                (isParent ? subtotal().waiting() : ownWaiting()).capped(),
                isParent ? subtotal().figures().capped() : null,
                reservation == null ? null : reserved().capped());
    }

    /** A size that its object does not tell is known once a child declares it. */
    private @Nullable Problem problem() {
        Problem problem = defined == null ? null : defined.problem;
        boolean told =
                !below().figures().declared().isEmpty() || !below().waiting().isEmpty();
        return problem != null && told && problem.field().equals(Definition.UNKNOWN_SIZE) ? null : problem;
    }

    private Amount reserved() {
        return reservation == null ? Amount.NONE : reservation.declared().total();
    }

    /** All that it declares, whatever its descendants commit. */
    public Amount asked() {
        Declared declared = declared();
        return declared == null ? Amount.NONE : declared.total();
    }

    private Subtotal below() {
        return branch == null ? Subtotal.NONE : branch.below();
    }
}
