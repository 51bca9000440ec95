package io.podledger.aggregate.query;

import io.podledger.aggregate.internal.books.Ancestors;
import io.podledger.aggregate.internal.sync.BlindTime;
import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.projection.Pages;
import io.podledger.aggregate.internal.sync.Doubts;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Balance;
import io.podledger.aggregate.ledger.BlindInterval;
import io.podledger.aggregate.ledger.Stretch;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.Tally;
import io.podledger.aggregate.ledger.Watched;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.internal.Correction;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.output.Figures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One cluster's history on one partition. */
record Past(Replica store, String cluster, SyncStatus sync, Grant grant) {
    /** An account, ready to be asked about any time. */
    record Line(Past past, Subject subject, Account account, Map<Instant, Stretch> pages) {
        Line(Past past, Subject subject, Account account) {
            this(past, subject, account, new HashMap<>());
        }

        private Stretch pageAt(Instant time) {
            return pages.computeIfAbsent(time, same -> Pages.at(account, time, past.store, past.cluster, subject));
        }

        Figures figuresAt(Instant time) {
            return pageAt(time).figuresAt(time);
        }

        /** Visits each change after one time, up to and including another. */
        void forEachChange(Span span, Pages.ChangeVisitor visit) {
            Pages.forEachChange(account, span.since(), span.until(), past.store, past.cluster, subject, visit);
        }

        /** In amounts multiplied by milliseconds, for spans that are in order. */
        List<Amount> consumed(List<Span> spans, Balance.Basis basis) {
            var accrued = new HashMap<Instant, Amount>();
            Function<Instant, Amount> by =
                    time -> accrued.computeIfAbsent(time, same -> pageAt(time).accruedBy(time, basis));
            return spans.stream()
                    .map(span -> span.isEmpty()
                            ? Amount.NONE
                            : by.apply(span.until()).minus(by.apply(span.since())))
                    .toList();
        }
    }

    static Past of(Replica store, String cluster, Grant grant) {
        return new Past(store, cluster, SyncStatus.requireSynced(store, cluster), grant);
    }

    /** What the history covers. A retired cluster holds nothing from then on, so that is known too. */
    Span known(Instant now) {
        Tally tally = sync.tally();
        Instant until = sync.entry().isRetired() && now.isAfter(tally.clock()) ? now : tally.clock();
        return new Span(requireNonNull(tally.opened()), until).within(new Span(tally.horizon(), until));
    }

    /** Why nothing can be said of a time before what is known. */
    String whyNotBefore() {
        Tally tally = sync.tally();
        return tally.horizon().isAfter(requireNonNull(tally.opened()))
                ? "the history of cluster " + cluster + " is kept back to " + tally.horizon()
                        + "; `podledger replay` can recompute what is older"
                : "the records of cluster " + cluster + " begin at " + tally.opened();
    }

    void requireKnown(Instant time, Instant now) {
        Span known = known(now);
        if (time.isBefore(known.since())) {
            throw Failure.outOfRange(whyNotBefore());
        } else if (time.isAfter(known.until())) {
            throw Failure.outOfRange("cluster " + cluster + " is known only up to " + known.until());
        }
    }

    /** Why part of a span is not known for a namespace; or, with none, why it is not the same namespaces throughout. */
    Optional<String> whyUnwatched(@Nullable String namespace, Span span) {
        Optional<List<String>> only = grant.onlyNamespaces(cluster);
        if (namespace == null && only.isPresent()) {
            return only.get().stream()
                    .flatMap(one -> whyUnwatched(one, span).stream())
                    .findFirst();
        }
        List<Watched> scopes =
                store.rows(StoreKeys.watched(cluster)).stream().map(Row::value).toList();
        for (int i = 0; i < scopes.size(); i++) {
            Instant since = scopes.get(i).since();
            Span part =
                    new Span(since, i + 1 < scopes.size() ? scopes.get(i + 1).since() : Instant.MAX).within(span);
            if (!part.isEmpty() && namespace == null && since.isAfter(span.since())) {
                return Optional.of("the namespaces watched in cluster " + cluster + " changed at " + since);
            } else if (!part.isEmpty() && namespace != null && !scopes.get(i).includes(namespace)) {
                return Optional.of("namespace " + namespace + " was not watched at " + part.since());
            }
        }
        return Optional.empty();
    }

    /** Visits the accounts that held anything at or after a time. */
    void forEach(Subject.Type type, @Nullable String namespace, Instant since, Consumer<Line> visit) {
        Optional<List<String>> only = grant.onlyNamespaces(cluster);
        if (namespace == null && only.isPresent()) {
            only.get().forEach(one -> forEach(type, one, since, visit));
            return;
        }
        Range<Account> all = StoreKeys.accounts(cluster, type);
        try (Cursor<Account> rows = store.scan(namespace == null ? all : all.under(namespace), null)) {
            rows.forEachRemaining(row -> {
                if (!row.value().isEmptySince(since)) {
                    visit.accept(new Line(
                            this,
                            Subject.parse(type, namespace == null ? row.name() : namespace + "/" + row.name()),
                            row.value()));
                }
            });
        }
    }

    /** Whether every application's figures are kept by share from that time on. */
    boolean isItemizedFrom(Instant time) {
        Instant since = store.get(StoreKeys.itemizedSince(cluster));
        return since != null && !since.isAfter(time);
    }

    /** Whether ingest watched every namespace throughout. */
    boolean watchedAll(Span span) {
        List<Watched> scopes =
                store.rows(StoreKeys.watched(cluster)).stream().map(Row::value).toList();
        return whyUnwatched(null, span).isEmpty()
                && scopes.stream()
                        .filter(scope -> !scope.since().isAfter(span.since()))
                        .reduce((earlier, later) -> later)
                        .map(scope -> scope.namespaces() == null)
                        .orElse(sync.entry().source().namespaces() == null);
    }

    /** Why a kind that 0.1.0 did not follow is missing from some of the time from then on. */
    Optional<String> whyUnfollowed(GroupKind kind, Instant from) {
        Instant since = store.get(StoreKeys.followedSince(cluster, kind));
        String what = kind.kind() + "s of cluster " + cluster;
        return since == null
                ? Optional.of("the " + what + " are not followed")
                : since.isAfter(from)
                        ? Optional.of("the " + what + " were not followed before " + since)
                        : Optional.empty();
    }

    /** Each of the classes that had nodes at or after a time. */
    void forEachClass(Instant since, Consumer<Line> visit) {
        forEach(Subject.Type.NODES, Names.CLUSTER_SCOPE, since, visit);
    }

    /** The account of the application that a share, or a pod, is part of. */
    Optional<Line> applicationOf(Subject part) {
        return find(new Subject(Subject.Type.APPLICATION, part.namespace(), StoreKeys.nameOf(part.application())));
    }

    Optional<Line> find(Subject subject) {
        return Optional.ofNullable(store.get(StoreKeys.account(cluster, subject)))
                .map(account -> new Line(this, subject, account));
    }

    boolean hasNamespace(String namespace) {
        return store.get(StoreKeys.namespaces(cluster).key(namespace)) != null
                || !store.rows(StoreKeys.accounts(cluster, Subject.Type.TEAM).under(namespace), null, 1)
                        .isEmpty();
    }

    /** Cut to the span, and with those that are still open. */
List<BlindInterval> blind(Span span, Predicate<GroupKind> kinds) { return BlindTime.within(span, kinds, BlindTime.recorded(store, cluster, span.since()), sync.entry(), sync.doubts()); }

    /** Those that bear on a span of one namespace, or of any that may be seen. */
    List<Correction> corrections(@Nullable String namespace, Span span) {
        var found = new ArrayList<Correction>();
        try (Cursor<Correction> rows = store.scan(StoreKeys.corrections(cluster), null)) {
            for (boolean more = true; more && rows.hasNext(); ) {
                found.add(rows.next().value());
                more = found.get(found.size() - 1).at().isAfter(span.since());
            }
        }
        return found.stream()
                .filter(correction -> !new Span(correction.since(), correction.until())
                        .within(span)
                        .isEmpty())
                .filter(correction -> correction.namespace() == null
                        || (namespace == null
                                ? grant.sees(cluster, correction.namespace())
                                : namespace.equals(correction.namespace())))
                .toList();
    }

    /** The kinds whose changes move a figure. */
    static Predicate<GroupKind> kindsBehind(Balance.Basis basis) {
        return kind -> Kinds.has(kind, Trait.HOLDS)
                || (basis == Balance.Basis.COMMITTED && Kinds.mayHave(kind, Trait.DECLARES));
    }

    /** The application at the top of the last tree that an account was in. */
Subject topOf(Line line) {
Function<AppRef, Subject> treeOf = parent -> new Subject(Subject.Type.TREE, line.subject.namespace(), StoreKeys.nameOf(parent));
List<AppRef> ancestors = Ancestors.from(line.account.parent(), parent -> find(treeOf.apply(parent)).map(tree -> tree.account.parent()).orElse(null));
return ancestors.isEmpty() ? line.subject : treeOf.apply(ancestors.get(ancestors.size() - 1)); }
}
