package io.podledger.migration.schema1;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.EndedRun;
import io.podledger.aggregate.store.entry.Meter;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.aggregate.store.entry.TreeLink;
import io.podledger.aggregate.store.entry.TreePosition;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Figures;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.QuotaState;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import io.podledger.model.span.Upgraded;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The steps of one cluster's upgrade. Each takes a bounded piece of work, and returns where the next goes on. */
final class ClusterUpgrade {

    private static final int ROWS_AT_ONCE = 200;

    private final Commit commit;
    private final String cluster;
    private final SumSpans sums;

    /** The time that the old release has kept, up to its last event. */
    private final TimeRange kept;

    private UpgradeState state;

    ClusterUpgrade(Commit commit, int partition, UpgradeState state) {
        this.commit = commit;
        this.cluster = state.cluster();
        this.state = state;
        this.sums = new SumSpans(commit, cluster, partition);
        ProgressEntry progress = requireNonNull(commit.get(StoreKeys.progress(cluster)));
        this.kept = new TimeRange(Instants.earlier(progress.horizon(), progress.clock()), progress.clock());
    }

    /** From here on the fold publishes spans of its own, and revises nothing before. */
    void begin() {
        ProgressEntry was = requireNonNull(commit.get(StoreKeys.progress(cluster)));
        commit.put(
                StoreKeys.progress(cluster),
                new ProgressEntry(
                        was.clock(),
                        was.offset(),
                        was.opened(),
                        was.horizon(),
                        was.nextTimers(),
                        was.objects(),
                        was.listed(),
                        was.waitingCompletions(),
                        was.unreadable(),
                        was.inferredDeletions(),
                        was.clock()));
        commit.put(
                StoreKeys.upgraded(cluster),
                new Upgraded(
                        was.clock(),
                        was.clock(),
                        requireNonNullElse(commit.get(OldKeys.itemizedSince(cluster)), was.clock())));
        commit.publish(new ControlRecord.Start(cluster, Instant.EPOCH));
    }

    /** For the phases before that of the namespaces. */
    UpgradeState step() {
        switch (state.phase()) {
            case METERS -> each(StoreKeys.applications(cluster), this::convertMeter);
            case ACCOUNTS -> eachLong(OldKeys.accounts(cluster), this::convertAccount);
            case REMAINDERS -> convertRemainders();
            case QUOTAS -> eachLong(OldKeys.quotaTerms(cluster), this::convertQuota);
            case COMPLETIONS ->
                each(OldKeys.completions(cluster), row -> {
                    commit.publish(new ControlRecord.Announced(cluster, row.value()));
                    commit.putFinal(
                            StoreKeys.announced(cluster).key(row.name()),
                            row.value().observedAt());
                });
            case WAITING -> each(OldKeys.waitingRuns(cluster), this::convertWaiting);
            case BLIND ->
                each(
                        StoreKeys.blindIntervals(cluster),
                        row -> commit.publish(row.value().toRecord(cluster)));
            case CORRECTIONS ->
                each(
                        StoreKeys.corrections(cluster),
                        row -> commit.publish(new ControlRecord.Corrected(cluster, row.value())));
            default ->
                each(OldKeys.expiries(cluster), row -> {
                    if (!(row.value() instanceof OldEntries.Expiry.OfKeys timer)
                            || OldKeys.DROPPED.indexOf(timer.keys().get(0).charAt(0)) >= 0) {
                        commit.delete(OldKeys.expiries(cluster).key(row.name()));
                    }
                });
        }
        return state;
    }

    /** A run under way goes on from what its account had metered. */
    private void convertMeter(Row<ApplicationEntry> row) {
        ApplicationEntry entry = row.value();
        var namespace =
                new NamespaceKey(cluster, row.name().substring(0, row.name().indexOf('/')));
        TreePosition branch = requireNonNullElse(entry.branch(), TreePosition.NONE);
        if (branch.joinedTo() != null) {
            commit.put(
                    StoreKeys.links(namespace, branch.joinedTo()).key(StoreKeys.nameOf(entry.application())),
                    new TreeLink(namespace.namespace(), branch.joinedTo(), entry.application()));
        }
        Account account = commit.get(OldKeys.accounts(cluster)
                .key(Subject.of(
                                branch.hasTree() ? Subject.Type.TREE : Subject.Type.APPLICATION,
                                namespace.namespace(),
                                entry.application())
                        .row()));
        ApplicationEntry.Defined defined = entry.defined();
        Account.RunMeter meter = account == null ? null : account.meter();
        if (defined != null
                && account != null
                && meter != null
                && !meter.read()
                && mayHaveARun(namespace, entry.application())) {
            commit.put(
                    StoreKeys.run(namespace, defined.uid()),
                    new RunEntry(
                            namespace.namespace(),
                            entry.application(),
                            defined.uid(),
                            new Meter(
                                    meter.since(),
                                    kept.until(),
                                    account.latest().heldBy(kept.until()).minus(meter.base()),
                                    meter.peak()),
                            false,
                            null));
        }
    }

    /** One with no object of its name is a driver's. */
    private boolean mayHaveARun(NamespaceKey namespace, AppRef application) {
        ObjectEntry object = commit.get(StoreKeys.object(namespace, application.groupKind(), application.name()));
        return object == null || object.run() != null;
    }

    private void convertWaiting(Row<OldEntries.WaitingRun> row) {
        OldEntries.WaitingRun run = row.value();
        var meter = new Meter(
                run.reading().since(),
                kept.until(),
                run.reading().milliseconds(),
                run.reading().peak());
        commit.put(
                StoreKeys.endedRuns(cluster).key(row.name()),
                new EndedRun(
                        new RunEntry(run.namespace(), run.application(), run.uid(), meter, false, run.at()),
                        run.parent(),
                        run.end(),
                        run.pods(),
                        run.at(),
                        run.created(),
                        requireNonNullElse(run.profile(), new RunProfile(Profile.NEW, null, false))));
    }

    private UpgradeState.@Nullable Within convertAccount(Row<Account> row, UpgradeState.@Nullable Within from) {
        Subject subject = Subject.parse(row.name());
        if (!sums.needs(subject, row.value())) {
            return null;
        }
        var heldSince = new AtomicReference<>(from == null ? kept.since() : from.heldSince());
        Instant reached = new AccountHistory(commit, cluster, subject, row.value())
                .read(new TimeRange(from == null ? kept.since() : from.time(), kept.until()), (figures, range) -> {
                    if (figures.equals(Figures.NONE)) {
                        heldSince.set(range.until());
                    } else {
                        sums.add(subject, row.value(), figures, range, requireNonNull(heldSince.get()));
                    }
                });
        return reached.isBefore(kept.until())
                ? new UpgradeState.Within(reached, Figures.NONE, requireNonNull(heldSince.get()))
                : null;
    }

    /** One version of a quota's terms, with its account for that time. */
    private UpgradeState.@Nullable Within convertQuota(
            Row<OldEntries.QuotaTerms> row, UpgradeState.@Nullable Within from) {
        OldEntries.QuotaTerms terms = row.value();
        QuotaFacts quota = terms.quota();
        if (quota == null) {
            return null;
        }
        String namespace = row.name().substring(0, row.name().indexOf('/'));
        var subject = new Subject(Subject.Type.QUOTA, namespace, terms.name());
        // The version that followed it is the row before.
        String before = state.row();
        OldEntries.QuotaTerms next = before != null && before.startsWith(namespace + "/" + terms.name() + "/")
                ? commit.get(OldKeys.quotaTerms(cluster).key(before))
                : null;
        TimeRange range = new TimeRange(
                        from == null ? terms.since() : from.time(), next == null ? kept.until() : next.since())
                .within(kept);
        AccountHistory.Visitor publish = (figures, part) -> {
            var used = new TreeMap<>(quota.used());
            used.replaceAll((key, none) -> Quantity.parse(figures.placed().get(key) + "m"));
            var standing = new QuotaState(
                    new QuotaFacts(quota.hard(), used, quota.scopes()),
                    terms.counted(),
                    figures.held(),
                    figures.declared());
            var span =
                    new SpanDraft(Span.Type.QUOTA, new NamespaceKey(cluster, namespace), standing.hard(), part.since());
            span.name = terms.name();
            span.createdAt = terms.since();
            span.quota = standing;
            span.until = part.until();
            span.build().byDay().forEach(day -> commit.publishSpan(day.id(), day, true));
        };
        Account account = commit.get(OldKeys.accounts(cluster).key(subject.row()));
        if (range.isEmpty()) {
            return null;
        } else if (account == null) {
            publish.visit(Figures.NONE, range);
            return null;
        }
        Instant reached = new AccountHistory(commit, cluster, subject, account).read(range, publish);
        return reached.isBefore(range.until()) ? new UpgradeState.Within(reached, Figures.NONE, reached) : null;
    }

    /** One type at a time, since each may add rows to a later one. Each series ends at none. */
    private void convertRemainders() {
        Range<Figures> all = OldKeys.remainders(cluster);
        List<Row<Figures>> rows = commit.rows(all, state.row(), ROWS_AT_ONCE);
        if (rows.isEmpty()) {
            state = nextPhase();
            return;
        }
        Subject.Type type = Subject.parse(rows.get(0).name()).type();
        for (Row<Figures> row : rows) {
            String[] parts = row.name().split("\t", 2);
            Subject subject = Subject.parse(parts[0]);
            if (subject.type() != type) {
                return;
            }
            Instant time = Instant.ofEpochMilli(Long.parseLong(parts[1]));
            UpgradeState.Within last = state.within();
            if (last != null) {
                sums.addRemainder(subject, last.figures(), new TimeRange(last.time(), time), last.heldSince());
            }
            Figures figures = last == null ? row.value() : last.figures().plus(row.value());
            commit.delete(all.key(row.name()));
            state = new UpgradeState(
                    cluster,
                    state.phase(),
                    row.name(),
                    figures.equals(Figures.NONE)
                            ? null
                            : new UpgradeState.Within(time, figures, last == null ? time : last.heldSince()),
                    state.rows() + 1);
        }
    }

    private <T> void each(Range<T> range, Consumer<Row<T>> convert) {
        eachLong(range, (row, from) -> {
            convert.accept(row);
            return null;
        });
    }

    /** The converter returns how far it has come in a row, or null once that is done. */
    private <T> void eachLong(
            Range<T> range, BiFunction<Row<T>, UpgradeState.@Nullable Within, UpgradeState.@Nullable Within> convert) {
        List<Row<T>> rows = commit.rows(range, state.row(), ROWS_AT_ONCE);
        for (Row<T> row : rows) {
            UpgradeState.Within within = convert.apply(row, state.within());
            state = new UpgradeState(
                    cluster, state.phase(), within == null ? row.name() : state.row(), within, state.rows() + 1);
            if (within != null || commit.isFull()) {
                return;
            }
        }
        state = rows.size() < ROWS_AT_ONCE ? nextPhase() : state;
    }

    private UpgradeState nextPhase() {
        return new UpgradeState(cluster, state.phase().next(), null, null, state.rows());
    }
}
