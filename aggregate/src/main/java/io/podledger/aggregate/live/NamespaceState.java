package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.WorkingRow;
import io.podledger.aggregate.store.entry.ChangeStamp;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectCounts;
import io.podledger.aggregate.store.entry.RefusalReview;
import io.podledger.aggregate.store.entry.UsedNames;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.span.QuotaState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One namespace's sums, and those of its rows that are in use. It lasts as long as it has a stored object, its own included. */
public final class NamespaceState extends WorkingRow<NamespaceEntry> {
    private static final int OVERHEAD_BYTES = 600;

    public final ClusterState cluster;
    public final NamespaceKey name;

    /** The sum of its applications' figures. A projection keeps it. */
    public Figures figures = Figures.NONE;

    /** The sum of its applications' use of quota. A projection keeps it. */
    public QuotaUse quotaUse = QuotaUse.NONE;

    /** What its suspended applications will ask for. A projection keeps it. */
    public Amount waiting = Amount.NONE;

    public ObjectCounts counts = ObjectCounts.NONE;

    /** By name, as their open spans have them. It is only a cache. */
    public final Map<String, QuotaState> quotaStates = new HashMap<>(0);

    /** A projection keeps it. */
    public @Nullable RefusalReview review;

    public long reservations;

    /** What its applications inherit has changed. */
    boolean retagDue;

    Map<String, QuotaFacts> quotas = Map.of();
    NamespaceEntry.Team team = new NamespaceEntry.Team(null);
    UsedNames usedNames = UsedNames.EMPTY;
    long objects;
    long unreadable;

    /** Absent while it does not exist. */
    private @Nullable ChangeStamp stamp;

    private boolean unpublished;

    private final WorkingSet workingSet;
    private final Map<NamespaceRow.Id<?>, NamespaceRow<?>> rows = new HashMap<>();

    /** It had nothing stored when it was loaded, so the store has no object or application that is not here. */
    private boolean whole;

    /** The sums that have been found wrong, until that is announced. */
    private final Set<String> findings = new TreeSet<>();

    private long bytes;
    private int ownBytes;

    NamespaceState(WorkingSet workingSet, ClusterState cluster, NamespaceKey name, @Nullable NamespaceEntry stored) {
        super(stored != null);
        this.workingSet = workingSet;
        this.cluster = cluster;
        this.name = name;
        this.whole = stored == null;
        if (stored != null) {
            figures = stored.figures();
            quotaUse = stored.quotaUse();
            quotas = stored.quotas();
            team = stored.team();
            usedNames = stored.usedNames();
            objects = stored.objects();
            unreadable = stored.unreadable();
            stamp = stored.stamp();
            waiting = stored.waiting();
            counts = requireNonNullElse(stored.counts(), ObjectCounts.NONE);
            reservations = stored.reservations();
            review = stored.review();
        }
        grow(OVERHEAD_BYTES);
    }

    /** Loads it if need be. */
    @SuppressWarnings("unchecked") // An id is only ever put with the row that it loaded.
    public <R extends NamespaceRow<?>> R row(NamespaceRow.Id<R> id) {
        R row = (R) rows.get(id);
        if (row == null) {
            row = id.load(this);
            rows.put(id, row);
            grow(NamespaceRow.OVERHEAD_BYTES);
        }
        return row;
    }

    public ApplicationState application(AppRef application) {
        return row(new ApplicationState.Id(application));
    }

    /** That parent, and those in whose trees it is, from the bottom up. */
    public List<AppRef> ancestorsFrom(@Nullable AppRef parent) {
        return Ancestors.from(parent, next -> application(next).branch.joinedTo());
    }

    ObjectRow object(GroupKind kind, String object) {
        return row(new ObjectRow.Id(kind, object));
    }

    /** An object's or an application's entry. */
    <T> @Nullable T stored(Supplier<Key<T>> key) {
        return whole ? null : cluster.commit.get(key.get());
    }

    /** A reservation counts as one. */
    public boolean hasObjects() {
        return objects > 0 || reservations > 0;
    }

    public Map<String, QuotaFacts> quotas() {
        return quotas;
    }

    /** Makes room for an object's names. Returns null if there is room for all, and otherwise those that it may use. */
    public @Nullable UsedNames admit(List<Amount> amounts, List<PodClass> classes) {
        if (usedNames.hasRoomFor(amounts, classes)) {
            return null;
        }
        Amount inUse = figures.committed().plus(figures.recurring()).plus(waiting);
        UsedNames.Admitted admitted = usedNames.admit(amounts, classes, inUse, quotaUse);
        usedNames = admitted.used();
        return admitted.allowed();
    }

    /** What one version of an object is to add here, now. */
    Contribution contributionOf(KubeObject object) {
        Contribution stated = Kinds.contributionOf(object).at(cluster.now());
        Holding holding = stated.holding();

        return holding != null && stated.provisional() ? stated.with(Aliases.resolved(this, holding)) : stated;
    }

    /** An object has come, or gone. */
    void count(GroupKind kind, int sign) {
        Amount more = Kinds.oneOf(kind).times(sign);
        counts = more.isEmpty() ? counts : new ObjectCounts(counts.objects().plus(more), counts.counted());
    }

    /** The objects that are in no namespace have such a state too, which has no record. */
    private boolean isPublished() {
        return stamp != null && stamp.published() && !name.namespace().equals(Names.CLUSTER_SCOPE);
    }

    /** The team that its label names. */
    public @Nullable String team() {
        return team.name();
    }

    /** Outside a recount, this calls for one. */
    public void foundWrong(String sums) {
        findings.add(sums);
    }

    public boolean isFoundWrong() {
        return !findings.isEmpty();
    }

    Optional<String> takeFindings() {
        Optional<String> all = findings.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", findings));
        findings.clear();
        return all;
    }

    /** The store may have rows that its entry did not account for. */
    void distrustCache() {
        whole = false;
    }

    /** Its record has changed, and goes out with the commit unless the first sync holds it back. */
    public void restamp() {
        stamp = cluster.stamp();
        unpublished = isPublished();
        cluster.commit.changed(this);
    }

    /** Its last object has gone, and all that it had learned goes too. */
    public void close() {
        if (isPublished()) {
            cluster.commit.publishNow(Topic.NAMESPACES, name.toString(), null);
        }
        stamp = null;
        waiting = Amount.NONE;
        counts = ObjectCounts.NONE;
        review = null;
        figures = Figures.NONE;
        quotaUse = QuotaUse.NONE;
        usedNames = UsedNames.EMPTY;
    }

    @Override
    protected Key<NamespaceEntry> key() {
        return StoreKeys.namespace(name);
    }

    @Override
    public @Nullable NamespaceEntry entry() {
        return stamp == null
                ? null
                : new NamespaceEntry(
                        figures,
                        quotaUse,
                        quotas,
                        team,
                        usedNames,
                        objects,
                        unreadable,
                        stamp,
                        waiting,
                        counts,
                        reservations,
                        review);
    }

    @Override
    protected boolean exists() {
        return stamp != null;
    }

    @Override
    protected int write(Store store, Key<NamespaceEntry> key, Outputs outputs) {
        NamespaceEntry entry = entry();
        if (unpublished && entry != null) {
            outputs.update(Topic.NAMESPACES, name.toString(), () -> entry.toRecord(name));
        }
        unpublished = false;
        return store.put(key, entry);
    }

    @Override
    protected void written(int encodedBytes) {
        grow(NamespaceRow.DECODED * (encodedBytes - (long) ownBytes));
        ownBytes = encodedBytes;
    }

    void forget(NamespaceRow.Id<?> id) {
        rows.remove(id);
    }

    void grow(long more) {
        bytes += more;
        workingSet.grow(more);
    }

    long bytes() {
        return bytes;
    }
}
