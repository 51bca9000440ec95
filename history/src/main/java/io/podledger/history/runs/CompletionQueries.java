package io.podledger.history.runs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.history.past.ClusterPast;
import io.podledger.history.past.Past;
import io.podledger.history.past.TeamSql;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.kinds.spi.Ids;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.facts.Requirement;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The runs that have ended, the latest first. */
public final class CompletionQueries {
    /** Whatever is absent matches everything. */
    public record Filter(
            @Nullable String namespace,
            @Nullable String kind,
            @Nullable String name,
            Completion.@Nullable Outcome outcome,
            @Nullable Instant since,
            @Nullable Selection selection,
            @Nullable Instant until) {

        public boolean matches(Completion completion) {
            return (namespace == null || namespace.equals(completion.namespace()))
                    && (kind == null || completion.application().groupKind().answersTo(kind))
                    && (name == null
                            || name.equals(completion.name())
                            || Ids.labelOf(name).equals(completion.sparkName()))
                    && (outcome == null || outcome == completion.outcome())
                    && (selection == null
                            || selection.matches(
                                    completion.namespace(),
                                    completion.team(),
                                    completion.labels(),
                                    completion.finishedAt()))
                    && (until == null || completion.finishedAt().isBefore(until))
                    && (since == null || !completion.finishedAt().isBefore(since));
        }
    }

    public enum Order {
        LATEST("finished_at DESC"),
        EARLIEST("finished_at"),
        NAME("name, finished_at DESC"),
        /** The longest first. */
        WAIT("wait DESC NULLS LAST, finished_at DESC");

        private final String terms;

        Order(String terms) {
            this.terms = terms;
        }
    }

    /**
     * How a list of them is narrowed and ordered for a reader.
     *
     * @param search a part of the name, in any case; those that have just that name come first
     */
    public record View(@Nullable String search, boolean onlyTopLevel, Order order) {
        public static final View ALL = new View(null, false, Order.LATEST);

        /** Its pages then go on from a run, and so stay whole while more runs end. Any other's go on from a count. */
        private boolean isByTime() {
            return search == null && order == Order.LATEST;
        }

        private Sql condition() {
            return (onlyTopLevel ? Sql.of("top_level") : Sql.TRUE)
                    .and(
                            search == null
                                    ? Sql.TRUE
                                    : Sql.of("contains(lower(concat_ws(' ', name, spark_name)), lower(?))", search));
        }

        private Sql terms() {
            return search == null
                    ? Sql.of(order.terms + ", id")
                    : Sql.of("lower(name) <> lower(?), " + order.terms + ", id", search);
        }
    }

    /** With no {@code recordsSince}, the records reach back as far as was asked. */
    public record CompletionPage(
            @JsonUnwrapped Page<Completion> page,
            @Nullable Instant recordsSince,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> notes) {

        public CompletionPage withoutItems() {
            return new CompletionPage(new Page<>(List.of(), page.next(), page.freshness()), recordsSince, notes);
        }
    }

    /** DuckDB passes over the other days only for so short a list. */
    private static final int MOST_DAYS_NAMED = 50;

    private final Past past;

    public CompletionQueries(Past past) {
        this.past = past;
    }

    /** Of one cluster, or of all. */
    public CompletionPage completions(@Nullable String cluster, Filter filter, View view, Paging paging) {
        Chosen chosen = choose(cluster, filter);
        Sql wanted = chosen.wanted.and(view.condition());
        List<Row<Completion>> rows = view.isByTime()
                ? latest(wanted.and(after(paging.after())), paging.probe())
                : counted(wanted, view, paging);
        if (rows.isEmpty()) {
            chosen.requireOnRecord();
        }
        return new CompletionPage(
                Page.merge(List.of(new Rows<>(rows, chosen.freshness())), paging), chosen.recordsSince(), chosen.notes);
    }

    /** The runs that a question is about. */
    record Chosen(List<ClusterPast> clusters, List<String> notes, Filter filter, TeamSql teams, Sql wanted) {
        List<String> names() {
            return clusters.stream().map(ClusterPast::cluster).toList();
        }

        Freshness freshness() {
            return clusters.stream()
                    .map(cluster -> cluster.freshness(filter.namespace))
                    .reduce(Freshness::and)
                    .orElseThrow();
        }

        @Nullable
        Instant recordsSince() {
            Instant since = earliest().known().since();
            return filter.since != null && filter.since.isBefore(since) ? since : null;
        }

        /** For an answer that came out empty. */
        void requireOnRecord() {
            if (filter.until != null && !filter.until.isAfter(earliest().known().since())) {
                throw Failure.outOfRange(
                        "nothing is known of that time: " + earliest().whyNotBefore());
            }
            teams.requireKnown(
                    requireNonNullElse(filter.selection, Selection.ALL).team(), names());
        }

        private ClusterPast earliest() {
            return Collections.min(
                    clusters, Comparator.comparing(cluster -> cluster.known().since()));
        }
    }

    Chosen choose(@Nullable String cluster, Filter filter) {
        Past.Covered covered = past.covering(cluster, filter.namespace);
        List<ClusterPast> clusters = covered.clusters().stream()
                .map(name -> past.of(name, filter.namespace))
                .filter(one -> filter.namespace == null || one.source().watches(filter.namespace))
                .toList();
        if (clusters.isEmpty()) {
            throw Failure.notFound(
                    "namespace " + filter.namespace + " is not among those that ingest watches: see its --namespaces");
        }
        Selection selection = requireNonNullElse(filter.selection, Selection.ALL);
        // One that was retired before that time has no such runs, and can no longer be told to keep a label.
        clusters.stream()
                .filter(one -> filter.since == null || !past.endsBy(one.cluster(), filter.since))
                .forEach(one -> selection.requireKept(one.source().keptLabels()));
        List<String> names = clusters.stream().map(ClusterPast::cluster).toList();
        var teams = new TeamSql(past);
        Sql wanted = past.visible(names, filter.namespace)
                .and(teams.is(selection.team(), "finished_at"))
                .and(conditionOf(filter));
        return new Chosen(
                clusters,
                covered.notes(),
                filter,
                teams,
                selection.team() == null && filter.namespace == null
                        ? wanted
                        : onItsDays(names, filter.namespace, teams.mayBe(selection.team()))
                                .and(wanted));
    }

    public Found<Completion> completion(@Nullable String cluster, String id) {
        Chosen all = choose(cluster, new Filter(null, null, null, null, null, null, null));
        return new Found<>(
                latest(all.wanted.and(Sql.of("id = ?", id)), 1).stream()
                        .findFirst()
                        .orElseThrow(() -> QueryRouter.missing(
                                "run with that id in the history of cluster " + String.join(", ", all.names()),
                                all.freshness()))
                        .value(),
                all.freshness());
    }

    /** Of the object with that UID, or of any with its name. */
    public Optional<Completion> latestOf(NamespaceKey key, String kind, String name, @Nullable String uid) {
        Sql wanted = choose(key.cluster(), new Filter(key.namespace(), kind, name, null, null, null, null)).wanted;
        return latest(wanted.and(Sql.equalIfGiven("coalesce(uid, id)", uid)), 10).stream()
                .map(Row::value)
                .max(Comparator.comparing(Completion::observedAt)
                        .thenComparing(run -> run.position().offset()));
    }

    private List<Row<Completion>> latest(Sql wanted, int most) {
        return read(wanted, View.ALL, 0, most).stream()
                .map(run -> new Row<>(StoreKeys.latestFirst(run.finishedAt()) + "/" + run.id(), run))
                .toList();
    }

    private List<Row<Completion>> counted(Sql wanted, View view, Paging paging) {
        String last = requireNonNullElse(paging.after(), StoreKeys.ascending(0));
        if (!last.matches("\\d{15}")) {
            throw Failure.badInput("continue must be the token from the page before");
        }
        long passed = Long.parseLong(last);
        List<Completion> runs = read(wanted, view, passed, paging.probe());
        return IntStream.range(0, runs.size())
                .mapToObj(i -> new Row<>(StoreKeys.ascending(passed + i + 1), runs.get(i)))
                .toList();
    }

    /** The records are large, so they are read only for the page's own rows. */
    private List<Completion> read(Sql wanted, View view, long passed, int most) {
        Session session = past.session();
        session.execute(
                "CREATE OR REPLACE TEMP TABLE page AS SELECT rowid AS place FROM runs WHERE ? ORDER BY ? LIMIT ? OFFSET ?",
                wanted,
                view.terms(),
                most,
                passed);
        return session.list(
                Sql.of(
                        "SELECT record FROM runs WHERE rowid IN (SELECT place FROM page) AND ? ORDER BY ?",
                        wanted,
                        view.terms()),
                row -> Columns.parse(row.getString(1), Completion.class));
    }

    private Sql onItsDays(List<String> clusters, @Nullable String namespace, Sql team) {
        List<Integer> days = past.session()
                .list(
                        Sql.of(
                                "SELECT DISTINCT day FROM run_days WHERE cluster IN (?) AND ? LIMIT ?",
                                clusters,
                                team.and(Sql.equalIfGiven("namespace", namespace)),
                                MOST_DAYS_NAMED + 1),
                        row -> row.getInt(1));
        return onDays(days);
    }

    /** Only a hint: it may let other days through. */
    static Sql onDays(Collection<?> days) {
        return days.size() > MOST_DAYS_NAMED ? Sql.TRUE : Sql.of("day IN (?)", days);
    }

    private static Sql after(@Nullable String last) {
        if (last == null) {
            return Sql.TRUE;
        } else if (!last.matches("(?s)\\d{15}/.+")) {
            throw Failure.badInput("continue must be the token from the page before");
        }
        long finished = Long.parseLong(StoreKeys.descending(Long.parseLong(last.substring(0, 15))));
        return Sql.of("finished_at <= ? AND (finished_at < ? OR id > ?)", finished, finished, last.substring(16));
    }

    /** As {@link Filter#matches}, but for the namespace and the team. */
    private static Sql conditionOf(Filter filter) {
        var terms = new ArrayList<Sql>();
        if (filter.kind != null) {
            terms.add(Sql.of("lower(?) IN (lower(kind), lower(split_part(kind, '.', 1)))", filter.kind));
        }
        if (filter.name != null) {
            terms.add(Sql.of("name = ? OR spark_name = ?", filter.name, Ids.labelOf(filter.name)));
        }
        if (filter.outcome != null) {
            terms.add(Sql.of("outcome = ?", filter.outcome.name().toLowerCase(Locale.ROOT)));
        }
        if (filter.since != null) {
            terms.add(Sql.of("finished_at >= ?", filter.since.toEpochMilli()));
        }
        if (filter.until != null) {
            terms.add(Sql.of("finished_at < ?", filter.until.toEpochMilli()));
        }
        for (Requirement term :
                requireNonNullElse(filter.selection, Selection.ALL).labels()) {
            Sql value = Sql.labelOf(term.key());
            Sql has = term.values().isEmpty()
                    ? Sql.of("? IS NOT NULL", value)
                    : Sql.of("coalesce(? IN (?), false)", value, term.values());
            terms.add(term.isMetBy(null) ? Sql.of("NOT (?)", has) : has);
        }
        return terms.stream().reduce(Sql.TRUE, Sql::and);
    }
}
