package io.podledger.history.past;

import io.podledger.history.table.Sql;
import java.util.List;

/** Joins each span to the top-level run that it belongs to. */
public final class TopRuns {
    private TopRuns() {}

    /**
     * The spans, with the columns {@code outcome} and {@code of_run}. Both are null for one whose run has not ended, or that is no run's.
     * An object's runs share its UID, so each has what was created by its end.
     *
     * @param ofRun an expression over the columns of {@code runs}
     */
    public static Sql joinedTo(Past past, Sql spans, Sql runs, Sql ofRun) {
        List<String> kinds = past.session().list(Sql.of("SELECT DISTINCT kind FROM runs"), row -> row.getString(1));
        return Sql.of("""
                (SELECT * FROM (SELECT *, list_last(list_filter(
                    string_split(concat_ws(' ', application || '/' || coalesce(run, ''), parents), ' '),
                    lambda one: split_part(one, '/', 1) IN (?))) AS top_run FROM ?)
                 ASOF LEFT JOIN (SELECT cluster AS run_cluster, kind || '/' || name || '/' || coalesce(uid, id) AS run_key, outcome, ? AS of_run,
                    CASE WHEN uid IS NULL THEN 9223372036854775807 ELSE ended_at END AS created_by FROM runs WHERE top_level AND ?)
                 ON cluster = run_cluster AND top_run = run_key AND created_at <= created_by)""", kinds, spans, ofRun, runs);
    }
}
