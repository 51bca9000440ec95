package io.podledger.history.runs;

import static java.util.Objects.requireNonNullElse;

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
import io.podledger.model.Failure;
import io.podledger.model.facts.Requirement;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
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
                    && (name == null || name.equals(completion.name()))
                    && (outcome == null || outcome == completion.outcome())
                    && (selection == null
                            || selection.matches(completion.namespace(), completion.team(), completion.labels()))
                    && (until == null || completion.finishedAt().isBefore(until))
                    && !isTooOld(completion);
        }

        private boolean isTooOld(Completion completion) {
            return since != null && completion.finishedAt().isBefore(since);
        }
    }

    /** With no {@code recordsSince}, the records reach back as far as was asked. */
    public record CompletionPage(
            @JsonUnwrapped Page<Completion> page, @Nullable Instant recordsSince) {

        public CompletionPage withoutItems() {
            return new CompletionPage(new Page<>(List.of(), page.next(), page.freshness()), recordsSince);
        }
    }

    /** DuckDB passes over the other days only for so short a list. */
    private static final int MOST_DAYS_NAMED = 50;

    private final Past past;

    public CompletionQueries(Past past) {
        this.past = past;
    }

    public CompletionPage completions(String name, Filter filter, Paging paging) {
        ClusterPast cluster = past.of(name, filter.namespace);
        if (filter.namespace != null && !cluster.source().watches(filter.namespace)) {
            throw Failure.notFound(
                    "namespace " + filter.namespace + " is not among those that ingest watches: see its --namespaces");
        }
        Selection selection = requireNonNullElse(filter.selection, Selection.ALL);
        selection.requireKept(cluster.source().keptLabels());
        var teams = new TeamSql(past);
        Sql wanted = past.visible(List.of(name), filter.namespace)
                .and(teams.is(selection.team()))
                .and(conditionOf(filter))
                .and(after(paging.after()));
        if (selection.team() != null || filter.namespace != null) {
            wanted = onItsDays(name, filter.namespace, teams.is(selection.team()))
                    .and(wanted);
        }
        List<Row<Completion>> rows = latest(wanted, paging.probe());
        Instant since = cluster.known().since();
        if (rows.isEmpty() && filter.until != null && !filter.until.isAfter(since)) {
            throw Failure.outOfRange("nothing is known of that time: " + cluster.whyNotBefore());
        } else if (rows.isEmpty()) {
            teams.requireKnown(selection.team(), List.of(name));
        }
        return new CompletionPage(
                Page.merge(List.of(new Rows<>(rows, cluster.freshness(filter.namespace))), paging),
                filter.since != null && filter.since.isBefore(since) ? since : null);
    }

    public Found<Completion> completion(String name, String id) {
        Freshness freshness = past.of(name, null).freshness(null);
        return new Found<>(
                latest(past.visible(List.of(name), null).and(Sql.of("id = ?", id)), 1).stream()
                        .findFirst()
                        .orElseThrow(() ->
                                QueryRouter.missing("run with that id in the history of cluster " + name, freshness))
                        .value(),
                freshness);
    }

    /** The records are large, so they are read only for the page's own rows. */
    private List<Row<Completion>> latest(Sql wanted, int most) {
        Session session = past.session();
        session.execute(
                "CREATE OR REPLACE TEMP TABLE page AS SELECT rowid AS place FROM runs WHERE ? ORDER BY finished_at DESC, id LIMIT ?",
                wanted,
                most);
        return session.list(
                Sql.of("SELECT record FROM runs WHERE rowid IN (SELECT place FROM page) AND ?", wanted), row -> {
                    Completion run = Columns.parse(row.getString(1), Completion.class);
                    return new Row<>(StoreKeys.latestFirst(run.finishedAt()) + "/" + run.id(), run);
                });
    }

    private Sql onItsDays(String cluster, @Nullable String namespace, Sql team) {
        List<Integer> days = past.session()
                .list(
                        Sql.of(
                                "SELECT DISTINCT day FROM run_days WHERE cluster = ? AND ? LIMIT ?",
                                cluster,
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
            terms.add(Sql.of("name = ?", filter.name));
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
            Sql value =
                    Sql.of("json_extract_string(labels, ?)", "/" + term.key().replace("/", "~1"));
            Sql has = term.values().isEmpty()
                    ? Sql.of("? IS NOT NULL", value)
                    : Sql.of("coalesce(? IN (?), false)", value, term.values());
            terms.add(term.isMetBy(null) ? Sql.of("NOT (?)", has) : has);
        }
        return terms.stream().reduce(Sql.TRUE, Sql::and);
    }
}
