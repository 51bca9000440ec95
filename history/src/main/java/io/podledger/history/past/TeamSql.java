package io.podledger.history.past;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Teams;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.model.Failure;
import java.util.Collection;
import java.util.Map;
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

    public TeamSql(Past past) {
        this.past = past;
        this.teams = past.router().terms().teams();
        if (!teams.equals(Teams.NONE)) {
            Session.Writer<Map.Entry<String, String>> pair =
                    (row, entry) -> row.append(entry.getKey()).append(entry.getValue());
            past.session()
                    .table(
                            "aliases",
                            "alias VARCHAR, meant VARCHAR",
                            teams.byAlias().entrySet(),
                            pair);
            past.session()
                    .table(
                            "homes",
                            "home VARCHAR, meant VARCHAR",
                            teams.byNamespace().entrySet(),
                            pair);
        }
    }

    /** As {@link Teams#of} gives it. */
    public Sql mended() {
        return Sql.of("nullif(?, ?)", teams.equals(Teams.NONE) ? Sql.of("team") : Sql.of("""
            CASE WHEN team IS NULL THEN (SELECT meant FROM homes WHERE home = namespace)
            ELSE coalesce((SELECT meant FROM aliases WHERE alias = team), team) END"""), Teams.UNATTRIBUTED);
    }

    /** The condition for a team in any of its spellings, or for none. */
    public Sql is(@Nullable String asked) {
        if (asked == null) {
            return Sql.TRUE;
        }
        String team = teams.of("", asked);
        if (team != null && teams.equals(Teams.NONE)) {
            return Sql.of("team = ?", team);
        }
        return team == null ? Sql.of("? IS NULL", mended()) : Sql.of("? = ?", mended(), team);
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
                        row -> Optional.ofNullable(teams.of(row.getString(2), row.getString(1)))
                                .ifPresent(known::add));
        if (!known.contains(requireNonNullElse(teams.of("", asked), asked))) {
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
