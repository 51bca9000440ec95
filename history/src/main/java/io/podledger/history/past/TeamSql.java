package io.podledger.history.past;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Teams;
import io.podledger.history.table.Sql;
import io.podledger.model.Failure;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** The teams file, applied in SQL to the columns {@code team} and {@code namespace}. */
public final class TeamSql {

    private static final int MOST_SUGGESTED = 3;

    private final Past past;
    private final Teams teams;
    private final boolean dated;

    public TeamSql(Past past) {
        this.past = past;
        this.teams = past.router().terms().teams();
        this.dated = !teams.changes().isEmpty();
        if (!teams.mendsNothing()) {
            table("aliases", teams.byAlias());
            table("homes", teams.byNamespace());
        }
    }

    private void table(String name, Map<String, List<Teams.Tenure>> owners) {
        past.session()
                .table(
                        name,
                        "given VARCHAR, meant VARCHAR, given_from BIGINT, given_until BIGINT",
                        owners.entrySet().stream()
                                .flatMap(one -> one.getValue().stream().map(tenure -> Map.entry(one.getKey(), tenure)))
                                .toList(),
                        (row, one) -> row.append(one.getKey())
                                .append(one.getValue().team())
                                .append(millisOr(one.getValue().from(), Long.MIN_VALUE))
                                .append(millisOr(one.getValue().until(), Long.MAX_VALUE)));
    }

    private static long millisOr(@Nullable Instant time, long absent) {
        return time == null ? absent : time.toEpochMilli();
    }

    /** As {@link Teams#of} gives it, at the time in that column. */
    public Sql mended(String time) {
        Sql then = dated ? Sql.of("given_from <= %1$s AND %1$s < given_until".formatted(time)) : Sql.TRUE;
        return Sql.of(
                "nullif(?, ?)", teams.mendsNothing() ? Sql.of("team") : Sql.of("""
    CASE WHEN team IS NULL THEN (SELECT meant FROM homes WHERE given = namespace AND ?)
    ELSE coalesce((SELECT meant FROM aliases WHERE given = team AND ?), team) END""", then, then), Teams.UNATTRIBUTED);
    }

    public boolean isDated() {
        return dated;
    }

    /** Lets all of that team through, and needs no time. */
    public Sql mayBe(@Nullable String asked) {
        return dated ? Sql.TRUE : is(asked, "");
    }

    /** The condition for a team in any of its spellings, or for none. */
    public Sql is(@Nullable String asked, String time) {
        if (asked == null) {
            return Sql.TRUE;
        }
        String team = meantBy(asked);
        if (team != null && teams.mendsNothing()) {
            return Sql.of("team = ?", team);
        }
        return team == null ? Sql.of("? IS NULL", mended(time)) : Sql.of("? = ?", mended(time), team);
    }

    /** A name that is another team's only for a time stands for itself. */
    private @Nullable String meantBy(String asked) {
        String first = teams.of("", asked, Instant.MIN);
        return Objects.equals(first, teams.of("", asked, Instant.MAX.minusNanos(1))) ? first : asked;
    }

    /** For an answer that came out empty: throws a Failure if nothing that the caller may see has ever had that team. */
    public void requireKnown(@Nullable String asked, Collection<String> clusters) {
        if (asked == null || asked.equals(Teams.UNATTRIBUTED)) {
            return;
        }
        Sql visible = past.visible(clusters, null);
        var known = new TreeSet<>(past.router().grant().isUnconfined() ? teams.names() : Set.of());
        past.session()
                .forEach(
                        Sql.of("""
            SELECT DISTINCT team, CASE WHEN team IS NULL THEN namespace ELSE '' END FROM (
            SELECT team, namespace FROM spans WHERE ? UNION ALL SELECT team, namespace FROM open_spans WHERE ?
            UNION ALL SELECT team, namespace FROM runs WHERE ?)""", visible, visible, visible),
                        row -> Optional.ofNullable(teams.of(
                                        row.getString(2),
                                        row.getString(1),
                                        past.router().now()))
                                .ifPresent(known::add));
        if (!known.contains(requireNonNullElse(meantBy(asked), asked))) {
            past.session().table("teams", "name VARCHAR", known, DuckDBAppender::append);
            String nearest = String.join(
                    ", ",
                    past.session()
                            .list(
                                    Sql.of(
                                            "SELECT name FROM teams ORDER BY damerau_levenshtein(lower(name), lower(?)), name LIMIT ?",
                                            asked,
                                            MOST_SUGGESTED),
                                    row -> row.getString(1)));
            throw Failure.notFound("there is no team " + asked + " on record"
                    + (asked.contains(",") ? ", and only one can be asked about" : "")
                    + (nearest.isEmpty() ? "" : "; the nearest: " + nearest));
        }
    }
}
