package io.podledger.aggregate.admission;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.live.Descendants;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.store.entry.TreePosition;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaUse;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A namespace as the store has it, for a query and for the engine alike. */
public final class StoredAdmissionContext implements AdmissionContext {
    private record Stored(ApplicationEntry entry) implements Member {
        @Override
        public AppRef application() {
            return entry.application();
        }

        @Override
        public @Nullable AppRef parent() {
            return entry.parent();
        }

        @Override
        public @Nullable Declared declared() {
            return entry.declared();
        }

        @Override
        public QuotaUse quotaUse() {
            return entry.quotaUse();
        }

        @Override
        public QuotaUse quotaUseIf(@Nullable Declared other) {
            return entry.podUse().plus(entry.pendingIf(other));
        }

        @Override
        public long podsCovered() {
            return entry.covered().get(Amount.PODS).longValue();
        }

        @Override
        public long podsLacking() {
            return entry.podsLacking();
        }
    }

    private final StoreReader store;
    private final NamespaceKey key;
    private final NamespaceEntry entry;
    private final ClusterEntry cluster;
    private final Map<GroupKind, List<KubeObject>> scanned = new HashMap<>();

    /** Read when they are first needed. */
    private @Nullable Map<AppRef, Stored> members;

    public StoredAdmissionContext(StoreReader store, NamespaceKey key, NamespaceEntry entry, ClusterEntry cluster) {
        this.store = store;
        this.key = key;
        this.entry = entry;
        this.cluster = cluster;
    }

    public static StoredAdmissionContext of(NamespaceState namespace) {
        return new StoredAdmissionContext(
                namespace.cluster.commit, namespace.name, requireNonNull(namespace.entry()), namespace.cluster.entry());
    }

    /** With the applications of the same commit as its entry, where the store may move on. */
    public StoredAdmissionContext with(List<Row<ApplicationEntry>> applications) {
        var found = new LinkedHashMap<AppRef, Stored>();
        applications.forEach(row -> found.put(row.value().application(), new Stored(row.value())));
        members = found;
        return this;
    }

    /** The first that those labels name, or else the namespace's. */
    @Nullable
    String teamOf(List<Map<String, String>> labels) {
        return labels.stream()
                .map(some -> Tags.teamIn(some, cluster.source().teamLabel()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(entry.team().name());
    }

    @Override
    public String name() {
        return key.namespace();
    }

    @Override
    public Map<String, QuotaFacts> quotas() {
        return entry.quotas();
    }

    @Override
    public QuotaUse use() {
        return entry.counts() == null
                ? entry.quotaUse()
                : entry.quotaUse().plus(QuotaUse.ofObjects(entry.counts().objects()));
    }

    @Override
    public List<String> counted() {
        return entry.counted();
    }

    @Override
    public List<? extends Member> members() {
        if (members == null) {
            with(store.rows(StoreKeys.applications(key.cluster()).under(key.namespace())));
        }
        return List.copyOf(requireNonNull(members).values());
    }

    @Override
    public List<? extends Member> tree(AppRef application) {
        Stored top = member(application);
        TreePosition branch = top == null ? null : top.entry.branch();
        return branch == null || branch.children() == 0
                ? Stream.ofNullable(top).toList()
                : Descendants.of(store, key, application).stream()
                        .map(this::member)
                        .filter(Objects::nonNull)
                        .toList();
    }

    @Override
    public Optional<KubeObject> find(GroupKind kind, String name) {
        return Optional.ofNullable(store.get(range(kind).key(name))).map(ObjectEntry::object);
    }

    @Override
    public Stream<KubeObject> scan(GroupKind kind) {
        Cursor<ObjectEntry> rows = store.scan(range(kind), null);
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, 0), false)
                .map(row -> row.value().object())
                .onClose(rows::close);
    }

    @Override
    public List<KubeObject> all(GroupKind kind) {
        return scanned.computeIfAbsent(
                kind,
                wanted ->
                        Entries.mayHaveAny(store, key.cluster(), kind) ? AdmissionContext.super.all(kind) : List.of());
    }

    /** Files are taken for the whole of the kinds that they have. */
    @Override
    public boolean hasAll(GroupKind kind) {
        return follows(kind)
                && (cluster.source().origin() == Source.Origin.KUBERNETES
                        || !all(kind).isEmpty());
    }

    @Override
    public boolean follows(GroupKind kind) {
        return cluster.follows(kind, key.namespace());
    }

    @Override
    public boolean lacks(GroupKind kind) {
        return cluster.source().origin() == Source.Origin.KUBERNETES
                ? KindStatus.ABSENT.equals(cluster.kinds().get(kind))
                : !Entries.mayHaveAny(store, key.cluster(), kind);
    }

    @Override
    public List<KubeObject> allNearby(GroupKind kind) {
        return store.rows(StoreKeys.objects(key.cluster(), kind)).stream()
                .map(row -> row.value().object())
                .toList();
    }

    @Override
    public boolean isNew() {
        return entry.objects() == 0 && entry.reservations() == 0;
    }

    @Override
    public boolean hasUnreadable(GroupKind kind) {
        return entry.unreadable() > 0
                && !store.rows(range(kind), null, 1, object -> object.problem() != null)
                        .isEmpty();
    }

    private @Nullable Stored member(AppRef application) {
        return members != null
                ? members.get(application)
                : Optional.ofNullable(store.get(StoreKeys.application(key, application)))
                        .map(Stored::new)
                        .orElse(null);
    }

    private Range<ObjectEntry> range(GroupKind kind) {
        return StoreKeys.objects(key.cluster(), kind)
                .under(Kinds.has(kind, Trait.CLUSTER_SCOPED) ? Names.CLUSTER_SCOPE : key.namespace());
    }
}
