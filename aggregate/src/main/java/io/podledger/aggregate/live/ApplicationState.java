package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.ChangeStamp;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Reservation;
import io.podledger.aggregate.store.entry.Subtotal;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.store.entry.TreePosition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Ids;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An application, which lasts as long as it has a stored pod or claim, a defining object, a child or a reservation. */
public final class ApplicationState extends NamespaceRow<ApplicationEntry> {
    record Id(AppRef application) implements NamespaceRow.Id<ApplicationState> {
        @Override
        public ApplicationState load(NamespaceState namespace) {
            return new ApplicationState(
                    namespace, application, namespace.stored(() -> StoreKeys.application(namespace.name, application)));
        }
    }

    public final AppRef name;

    private long pods;
    private Amount held = Amount.NONE;
    private Amount placed = Amount.NONE;
    private QuotaUse podUse = QuotaUse.NONE;
    private @Nullable AppRef parentByPods;
    private Ids ids = Ids.NONE;
    private ApplicationEntry.@Nullable Defined defined;

    TreePosition branch = TreePosition.NONE;

    /** These two are absent while it does not exist. */
    @Nullable
    Profile profile;

    ApplicationEntry.@Nullable Incarnation incarnation;

    private @Nullable Reservation reservation;

    /** Absent while it does not exist. */
    private @Nullable ChangeStamp stamp;

    private boolean unpublished;
    private @Nullable Holding lastHolding;

    private ApplicationState(NamespaceState namespace, AppRef name, @Nullable ApplicationEntry stored) {
        super(namespace, stored != null);
        this.name = name;
        if (stored != null) {
            pods = stored.pods();
            held = stored.held();
            placed = stored.placed();
            podUse = stored.podUse();
            parentByPods = stored.parentByPods();
            ids = stored.ids();
            defined = stored.defined();
            stamp = stored.stamp();
            branch = requireNonNullElse(stored.branch(), TreePosition.NONE);
            profile = stored.profile();
            reservation = stored.reservation();
            incarnation = stored.incarnation();
        }
    }

    @Override
    public boolean exists() {
        return pods > 0 || defined != null || branch.children() > 0 || reservation != null;
    }

    public Amount held() {
        return held;
    }

    /** What its latest pod called it. They are kept when the pods go, since the run may end after them. */
    public Ids ids() {
        return ids;
    }

    public @Nullable AppRef parent() {
        return ApplicationEntry.parentOf(defined, parentByPods, branch);
    }

    public TreePosition branch() {
        return branch;
    }

    /** What its pods and those of its descendants hold. */
    public Amount heldInTree() {
        return held.plus(branch.below().figures().held());
    }

    /** What its own object says, and else its members. */
    Tags statedTags() {
        Tags own = defined == null
                ? Tags.of(reservation == null ? null : reservation.team(), Map.of())
                : Tags.of(defined.team(), defined.labels());
        return profile == null ? own : own.orElse(profile.fromMembers());
    }

    void describe(UnaryOperator<Profile> change) {
        profile = change.apply(requireNonNullElse(profile, Profile.NEW));
    }

    /** As it stands, also before its first record. */
    public ApplicationEntry snapshot() {
        return entryAt(stamp == null ? namespace.cluster.stamp() : stamp);
    }

    ApplicationEntry.@Nullable Defined defined() {
        return defined;
    }

    /** Returns the holding to keep. */
    Holding add(Holding pod, QuotaUse use) {
        pods++;
        held = held.plus(pod.held());
        podUse = podUse.plus(use);
        return place(pod);
    }

    /** Returns the holding, or an equal one: an application's pods are mostly alike, and so can share it. */
    Holding place(Holding pod) {
        placed = placed.plus(pod.placedAmount());
        parentByPods = pod.parent() == null ? parentByPods : pod.parent();
        ids = requireNonNullElse(pod.ids(), ids);
        lastHolding = pod.equals(lastHolding) ? lastHolding : pod;
        return requireNonNull(lastHolding);
    }

    /** The use is the difference, and so negative. */
    void remove(Holding pod, QuotaUse use) {
        pods--;
        held = held.minus(pod.held());
        placed = placed.minus(pod.placedAmount());
        podUse = podUse.plus(use);
        parentByPods = pods == 0 ? null : parentByPods;
    }

    /** It may have come to exist, or have got another object, at that time. */
    void incarnate(Instant since) {
        String uid = defined == null ? uid() : defined.uid();
        if (incarnation == null || !Objects.equals(uid, incarnation.uid())) {
            incarnation = new ApplicationEntry.Incarnation(
                    uid,
                    incarnation == null || incarnation.uid() != null
                            ? since
                            : Instants.earlier(since, incarnation.since()));
        }
    }

    /** Of its object, which its pods may outlast. */
    public @Nullable String uid() {
        return incarnation == null ? null : incarnation.uid();
    }

    /** When the first of its objects or pods came. */
    public Instant since() {
        return incarnation == null ? namespace.cluster.now() : incarnation.since();
    }

    /** Those in whose trees it is, from the bottom up. */
    List<AppRef> ancestors() {
        return namespace.ancestorsFrom(branch.joinedTo());
    }

    /** The top of its tree, which may be itself. */
    ApplicationState topLevel() {
        List<AppRef> ancestors = ancestors();
        return ancestors.isEmpty() ? this : namespace.application(ancestors.get(ancestors.size() - 1));
    }

    /** All that it can have its team and labels from, the nearest first: itself, its ancestors, and their schedule. */
    List<ApplicationState> lineage() {
        var lineage = new ArrayList<>(List.of(this));
        ancestors().forEach(ancestor -> lineage.add(namespace.application(ancestor)));
        AppRef schedule = lineage.get(lineage.size() - 1).parent();
        if (schedule != null) {
            lineage.add(namespace.application(schedule));
        }
        return lineage;
    }

    public boolean isDefined() {
        return defined != null;
    }

    boolean isImpossible() {
        return pods < 0
                || held.hasNegative()
                || placed.hasNegative()
                || (pods == 0 && !held.isEmpty())
                || branch.children() < 0
                || branch.below().figures().hasNegative()
                || (branch.children() == 0 && !branch.below().equals(Subtotal.NONE));
    }

    boolean isSumOf(List<Holding> holdings, ApplicationEntry.@Nullable Defined definition) {
        var sum = new ApplicationState(namespace, name, null);
        sum.setTo(holdings, definition);
        return pods == sum.pods
                && held.equals(sum.held)
                && placed.equals(sum.placed)
                && Set.copyOf(podUse.shares()).equals(Set.copyOf(sum.podUse.shares()))
                && Objects.equals(defined, definition)
                && exists() == (stamp != null)
                && exists() == (incarnation != null);
    }

    void setTo(List<Holding> holdings, ApplicationEntry.@Nullable Defined definition) {
        pods = 0;
        held = Amount.NONE;
        placed = Amount.NONE;
        podUse = QuotaUse.NONE;
        parentByPods = null;
        holdings.forEach(pod -> add(pod, pod.quotaUse()));
        define(definition);
    }

    void define(ApplicationEntry.@Nullable Defined definition) {
        defined = definition;
        if (definition != null && profile != null && !Objects.equals(definition.team(), profile.ownTeam())) {
            profile = profile.naming(definition.team());
        }
    }

    public @Nullable Reservation reservation() {
        return reservation;
    }

    /** Null ends the one that it has. */
    void reserve(@Nullable Reservation granted) {
        namespace.reservations += (granted == null ? 0 : 1) - (reservation == null ? 0 : 1);
        reservation = granted;
    }

    /** Its record has changed, and goes out with the commit unless the first sync holds it back. */
    public void restamp() {
        stamp = namespace.cluster.stamp();
        unpublished = stamp.published();
        changed();
    }

    /** So that no later record of this commit takes this one's place. */
    public void publishNow() {
        if (unpublished) {
            namespace.cluster.commit.publishNow(
                    Topic.APPLICATIONS, topicKey(), requireNonNull(entry()).toRecord(namespace.name));
            unpublished = false;
        }
    }

    /** Its last pod, its last child and its defining object have gone. */
    public void close() {
        if (stamp != null && stamp.published()) {
            namespace.cluster.commit.publishNow(Topic.APPLICATIONS, topicKey(), null);
        }
        stamp = null;
        ids = Ids.NONE;
        branch = TreePosition.NONE;
        Aliases.set(namespace, this, List.of());
        profile = null;
        incarnation = null;
    }

    @Override
    protected Id id() {
        return new Id(name);
    }

    @Override
    protected Key<ApplicationEntry> key() {
        return StoreKeys.application(namespace.name, name);
    }

    @Override
    public @Nullable ApplicationEntry entry() {
        return stamp == null ? null : entryAt(stamp);
    }

    private ApplicationEntry entryAt(ChangeStamp when) {
        return new ApplicationEntry(
                name,
                pods,
                held,
                placed,
                podUse,
                parentByPods,
                ids,
                defined,
                when,
                branch.equals(TreePosition.NONE) ? null : branch,
                profile,
                reservation,
                incarnation);
    }

    @Override
    protected int write(Store store, Key<ApplicationEntry> key, Outputs outputs) {
        ApplicationEntry entry = entry();
        if (unpublished && entry != null) {
            outputs.update(Topic.APPLICATIONS, topicKey(), () -> entry.toRecord(namespace.name));
        }
        unpublished = false;
        return store.put(key, entry);
    }

    private String topicKey() {
        return namespace.name.keyOf(name);
    }
}
