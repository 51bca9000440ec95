package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.accounts.Segments;
import io.podledger.aggregate.live.Ancestors;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.Segment;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.WatchScope;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.Names;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.output.Correction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One cluster's history on one partition. */
public record ClusterHistory(
        Replica store, String cluster, SyncStatus sync, Grant grant, Map<String, Instant> beginnings) {
    /** An account, ready to be asked about any time. */
    public record Line(ClusterHistory past, Subject subject, Account account, Map<Instant, Segment> segments) {
        public Line(ClusterHistory past, Subject subject, Account account) {
            this(past, subject, account, new HashMap<>());
        }

        private Segment segmentAt(Instant time) {
            return segments.computeIfAbsent(
                    time, same -> Segments.at(account, time, past.store, past.cluster, subject));
        }

        public Figures figuresAt(Instant time) {
            return time.isBefore(visibleFrom()) ? Figures.NONE : segmentAt(time).figuresAt(time);
        }

        private Instant visibleFrom() {
            return past.visibleFrom(subject.namespace());
        }

        /** Visits each change after one time, up to and including another. */
        public void forEachChange(TimeRange range, Segments.ChangeVisitor visit) {
            Segments.forEachChange(
                    account,
                    Instants.later(range.since(), visibleFrom()),
                    range.until(),
                    past.store,
                    past.cluster,
                    subject,
                    visit);
        }

        /** In amounts multiplied by milliseconds, for spans that are in order. */
        public List<Amount> consumed(List<TimeRange> spans, Balance.Basis basis) {
            var accrued = new HashMap<Instant, Amount>();
            Function<Instant, Amount> by = asked -> accrued.computeIfAbsent(
                    Instants.later(asked, visibleFrom()),
                    time -> segmentAt(time).accruedBy(time, basis));
            return spans.stream()
                    .map(range -> range.isEmpty()
                            ? Amount.NONE
                            : by.apply(range.until()).minus(by.apply(range.since())))
                    .toList();
        }
    }

    public static ClusterHistory of(Replica store, String cluster, Grant grant) {
        SyncStatus sync = SyncStatus.requireSynced(store, cluster);
        grant.requireGrantedBy(cluster, sync.entry().source());
        return new ClusterHistory(store, cluster, sync, grant, new HashMap<>());
    }

    /** To this caller, the namespace held nothing until then. */
    public Instant visibleFrom(String namespace) {
        return beginnings.computeIfAbsent(
                namespace,
                name -> grant.createdAt(cluster, name)
                        .map(created -> Tenancy.beginning(of(store, cluster, Grant.ALL), name, created))
                        .orElse(Instant.MIN));
    }

    /** What the history covers. A retired cluster holds nothing from then on, so that is known too. */
    public TimeRange known(Instant now) {
        ProgressEntry progress = sync.progress();
        Instant until = sync.entry().isRetired() && now.isAfter(progress.clock()) ? now : progress.clock();
        return new TimeRange(requireNonNull(progress.opened()), until).within(new TimeRange(progress.horizon(), until));
    }

    /** Why nothing can be said of a time before what is known. */
    public String whyNotBefore() {
        ProgressEntry progress = sync.progress();
        return progress.horizon().isAfter(requireNonNull(progress.opened()))
                ? "the history of cluster " + cluster + " is kept back to " + progress.horizon()
                        + "; `podledger replay` can recompute what is older"
                : "the records of cluster " + cluster + " begin at " + progress.opened();
    }

    public void requireKnown(Instant time, Instant now) {
        TimeRange known = known(now);
        if (time.isBefore(known.since())) {
            throw Failure.outOfRange(whyNotBefore());
        } else if (time.isAfter(known.until())) {
            throw Failure.outOfRange("cluster " + cluster + " is known only up to " + known.until());
        }
    }

    /** Why part of a span is not known for a namespace; or, with none, why it is not the same namespaces throughout. */
    public Optional<String> whyUnwatched(@Nullable String namespace, TimeRange range) {
        Optional<List<String>> only = grant.onlyNamespaces(cluster);
        if (namespace == null && only.isPresent()) {
            return only.get().stream()
                    .flatMap(one -> whyUnwatched(one, range).stream())
                    .findFirst();
        }
        List<WatchScope> scopes =
                store.rows(StoreKeys.watched(cluster)).stream().map(Row::value).toList();
        for (int i = 0; i < scopes.size(); i++) {
            Instant since = scopes.get(i).since();
            TimeRange part = new TimeRange(
                            since, i + 1 < scopes.size() ? scopes.get(i + 1).since() : Instant.MAX)
                    .within(range);
            if (!part.isEmpty() && namespace == null && since.isAfter(range.since())) {
                return Optional.of("the namespaces watched in cluster " + cluster + " changed at " + since);
            } else if (!part.isEmpty() && namespace != null && !scopes.get(i).includes(namespace)) {
                return Optional.of("namespace " + namespace + " was not watched at " + part.since());
            }
        }
        return Optional.empty();
    }

    /** Visits the accounts that held anything at or after a time. */
    public void forEach(Subject.Type type, @Nullable String namespace, Instant since, Consumer<Line> visit) {
        Optional<List<String>> only = grant.onlyNamespaces(cluster);
        if (namespace == null && only.isPresent()) {
            only.get().forEach(one -> forEach(type, one, since, visit));
            return;
        }
        Range<Account> all = StoreKeys.accounts(cluster, type);
        try (Cursor<Account> rows = store.scan(namespace == null ? all : all.under(namespace), null)) {
            rows.forEachRemaining(row -> {
                if (!row.value().isEmptySince(since)) {
                    Subject subject =
                            Subject.parse(type, namespace == null ? row.name() : namespace + "/" + row.name());
                    visible(subject, row.value()).ifPresent(visit);
                }
            });
        }
    }

    /** Whether every application's figures are kept by share from that time on. */
    public boolean isItemizedFrom(Instant time) {
        Instant since = store.get(StoreKeys.itemizedSince(cluster));
        return since != null && !since.isAfter(time);
    }

    /** Whether ingest watched every namespace throughout. */
    public boolean watchedAll(TimeRange range) {
        List<WatchScope> scopes =
                store.rows(StoreKeys.watched(cluster)).stream().map(Row::value).toList();
        return whyUnwatched(null, range).isEmpty()
                && scopes.stream()
                        .filter(scope -> !scope.since().isAfter(range.since()))
                        .reduce((earlier, later) -> later)
                        .map(scope -> scope.namespaces() == null)
                        .orElse(sync.entry().source().namespaces() == null);
    }

    /** Why a kind that 0.1.0 did not follow is missing from some of the time from then on. */
    public Optional<String> whyUnfollowed(GroupKind kind, Instant from) {
        Instant since = store.get(StoreKeys.followedSince(cluster, kind));
        String what = kind.kind() + "s of cluster " + cluster;
        return since == null
                ? Optional.of("the " + what + " are not followed")
                : since.isAfter(from)
                        ? Optional.of("the " + what + " were not followed before " + since)
                        : Optional.empty();
    }

    /** Each of the classes that had nodes at or after a time. */
    public void forEachClass(Instant since, Consumer<Line> visit) {
        forEach(Subject.Type.NODES, Names.CLUSTER_SCOPE, since, visit);
    }

    /** The account of the application that a share, or a pod, is part of. */
    public Optional<Line> applicationOf(Subject part) {
        return find(new Subject(Subject.Type.APPLICATION, part.namespace(), StoreKeys.nameOf(part.application())));
    }

    public Optional<Line> find(Subject subject) {
        return Optional.ofNullable(store.get(StoreKeys.account(cluster, subject)))
                .flatMap(account -> visible(subject, account));
    }

    private Optional<Line> visible(Subject subject, Account account) {
        return account.isEmptySince(visibleFrom(subject.namespace()))
                ? Optional.empty()
                : Optional.of(new Line(this, subject, account));
    }

    public boolean hasNamespace(String namespace) {
        return store.get(StoreKeys.namespaces(cluster).key(namespace)) != null
                || !store.rows(StoreKeys.accounts(cluster, Subject.Type.TEAM).under(namespace), null, 1)
                        .isEmpty();
    }

    /** Cut to the span, and with those that are still open. */
    public List<BlindInterval> blind(TimeRange range, Predicate<GroupKind> kinds) {
        return BlindTime.within(
                range, kinds, BlindTime.recorded(store, cluster, range.since()), sync.entry(), sync.warnings());
    }

    /** Those that bear on a span of one namespace, or of any that may be seen. */
    public List<Correction> corrections(@Nullable String namespace, TimeRange range) {
        var found = new ArrayList<Correction>();
        try (Cursor<Correction> rows = store.scan(StoreKeys.corrections(cluster), null)) {
            for (boolean more = true; more && rows.hasNext(); ) {
                found.add(rows.next().value());
                more = found.get(found.size() - 1).at().isAfter(range.since());
            }
        }
        return found.stream()
                .filter(correction -> !new TimeRange(correction.since(), correction.until())
                        .within(range)
                        .isEmpty())
                .filter(correction -> correction.namespace() == null
                        || (namespace == null
                                ? grant.sees(cluster, correction.namespace())
                                : namespace.equals(correction.namespace())))
                .toList();
    }

    /** The kinds whose changes move a figure. */
    public static Predicate<GroupKind> kindsBehind(Balance.Basis basis) {
        return kind -> Kinds.has(kind, Trait.HOLDS)
                || (basis == Balance.Basis.COMMITTED && Kinds.mayHave(kind, Trait.DECLARES));
    }

    /** The application at the top of the last tree that an account was in. */
    public Subject topOf(Line line) {
        Function<AppRef, Subject> treeOf =
                parent -> new Subject(Subject.Type.TREE, line.subject.namespace(), StoreKeys.nameOf(parent));
        List<AppRef> ancestors = Ancestors.from(
                line.account.parent(),
                parent -> find(treeOf.apply(parent))
                        .map(tree -> tree.account.parent())
                        .orElse(null));
        return ancestors.isEmpty() ? line.subject : treeOf.apply(ancestors.get(ancestors.size() - 1));
    }
}
