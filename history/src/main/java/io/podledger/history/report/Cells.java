package io.podledger.history.report;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.billing.Teams;
import io.podledger.history.past.Basis;
import io.podledger.history.past.Past;
import io.podledger.history.past.Pieces;
import io.podledger.history.past.TeamSql;
import io.podledger.history.past.TopRuns;
import io.podledger.history.report.Report.GroupBy;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.model.AppRef;
import io.podledger.model.span.Span;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one scan of a report. It leaves the temporary table {@code cells}: milliseconds by slot, amount and whatever the report tells apart.
 * The totals and the rows are both read from that, and so agree.
 */
record Cells(Report.Request request, boolean priced) {

    /** The columns that say whose a row is. Each is null where the report does not tell it apart. */
    static final Sql OWNER = Sql.of(
            "step, row_cluster, row_namespace, row_team, unit, pod, uid, row_class, row_queue, row_outcome, row_label");

    /** Those that make the rows: not the nodes, nor what is only there because a cost is shared with it. */
    static final Sql OF_ROWS = Sql.of("wanted AND NOT node");

    /** Of a span's events, only those that moved the figures of its piece. */
    private static final String EVIDENCE = """
            , team_from, part, min(greatest(since, lo)) AS began, max(least(until, hi)) AS ended,
            concat_ws(' ', CASE WHEN since >= lo THEN since_offset END, CASE WHEN placed_at >= lo AND placed_at < hi THEN placed_at_offset END,
              CASE WHEN until <= hi THEN until_offset END) AS offsets""";

    /** For peaks: when a piece begins, is placed and ends, and how many are alike. */
    private static final String TIMES = """
    , greatest(since, lo) AS begins, least(greatest(coalesce(placed_at, hi), since, lo), until, hi) AS is_placed, least(until, hi) AS ends, count(*) AS copies""";

    void create(Past past, TeamSql teams, Slots slots, List<String> clusters, boolean withNodes) {
        Session session = past.session();
        session.table(
                "slots",
                "slot INTEGER, step INTEGER, cluster VARCHAR, period INTEGER, within BIGINT",
                slots.all(),
                (row, slot) -> row.append(slots.numberOf(slot))
                        .append(slot.step())
                        .append(slot.cluster())
                        .append(slot.period())
                        .append(slots.period(slot.period()).within().toEpochMilli()));
        Sql named = Sql.equalIfGiven("namespace", request.namespace())
                .and(request.name() == null ? Sql.TRUE : Sql.of("ends_with(?, ?)", unit(), "/" + request.name()));
        Sql spans = slots.pieces.join(
                session,
                type -> request.basis().has(type) || (withNodes && type == Span.Type.NODE),
                past.visible(clusters, null).and(request.shares() ? Sql.TRUE : named.and(teams.mayBe(request.team()))));
        if (request.restsOn(GroupBy.OUTCOME)) {
            spans = TopRuns.joinedTo(past, spans, past.visible(clusters, null), Sql.NULL);
        }
        session.execute(
                """
            CREATE TEMP TABLE cells AS
            SELECT * REPLACE (? AS team), ? AS row_cluster, ? AS row_namespace, ? AS row_team, ? AS row_class FROM ? JOIN slots USING (slot)""",
                teams.mended("within"),
                only(namesClusters(), "cluster"),
                only(namesNamespaces(), "namespace"),
                request.has(GroupBy.TEAM) ? teams.mended("within") : Sql.NULL,
                only(request.has(GroupBy.NODE), "node_class"),
                byClass(sums(
                        spans,
                        request.shares()
                                        || (request.team() != null && teams.isDated())
                                        || !request.within().isEmpty()
                                ? Sql.of(
                                        "coalesce(?, false) AND NOT ?",
                                        named.and(teams.is(request.team(), "lo"))
                                                .and(within()),
                                        shared())
                                : Sql.TRUE)));
    }

    private Sql sums(Sql spans, Sql wanted) {
        boolean byPod = request.has(GroupBy.POD);
        boolean withTeams = request.has(GroupBy.TEAM) || (request.unit() != null && request.unit() != GroupBy.PARENT);
        // With no team of its own, a span may get its namespace's from the teams file, or be listed as unattributed.
        Sql namespace = namesNamespaces() || !withTeams
                ? only(namesNamespaces(), "namespace")
                : Sql.of("CASE WHEN team IS NULL OR team = ? THEN namespace END", Teams.UNATTRIBUTED);
        Sql evidence = Sql.of((byPod ? EVIDENCE : "") + (request.peak() ? TIMES : ""));
        return Sql.of(
                """
            (SELECT slot, type = 'node' AS node, type = 'used' AS used, wanted, ? AS shared, ? AS namespace, ? AS team, CASE WHEN wanted THEN ? END AS unit, ? AS pod, ? AS uid, ? AS node_class, ? AS row_queue, ? AS row_outcome, ? AS row_label, amount, sum(?)::BIGINT AS millis, sum(?)::BIGINT AS placed_millis ?
             FROM (SELECT *, ? AS wanted FROM ?) GROUP BY ALL)""",
                shared(),
                namespace,
                only(withTeams, "team"),
                unit(),
                only(byPod, "CASE WHEN wanted THEN name END"),
                only(byPod, "CASE WHEN wanted AND name IS NOT NULL THEN uid END"),
                nodeClass(),
                only(request.has(GroupBy.QUEUE), "queue"),
                only(request.has(GroupBy.OUTCOME), "outcome"),
                request.label() == null ? Sql.NULL : Sql.labelOf(request.label()),
                request.basis().countsOnlyPlaced() ? Pieces.PLACED_MILLIS : Pieces.MILLIS,
                Pieces.PLACED_MILLIS,
                evidence,
                wanted,
                spans);
    }

    /** With no prices, a class only says what share of a card a GPU is. To tell the others apart takes a third of the scan. */
    private Sql nodeClass() {
        return priced || request.has(GroupBy.NODE)
                ? Sql.of("node_class")
                : Sql.of(
                        "CASE WHEN ? THEN node_class END",
                        Tariff.IN_A_GPUS_KEY.stream()
                                .map(part -> Sql.of("contains(amount, ?)", part))
                                .reduce((one, other) -> Sql.of("? OR ?", one, other))
                                .orElseThrow());
    }

    /** A pod that waits is on no node, whichever it was then given. */
    private Sql byClass(Sql sums) {
        return !request.has(GroupBy.NODE) ? sums : Sql.of("""
            (SELECT * REPLACE (CASE WHEN placed THEN node_class END AS node_class,
             CASE WHEN placed THEN placed_millis ELSE millis - placed_millis END AS millis, CASE WHEN placed THEN placed_millis ELSE 0 END AS placed_millis)
             FROM ?, (VALUES (true), (false)) AS parts(placed))""", sums);
    }

    /** By step, and then by each level in turn. What is nobody's comes last. */
    Sql order() {
        return Sql.of(Stream.concat(Stream.of(request.groupBy()), request.thenBy().stream())
                .map(level -> switch (level) {
                    case CLUSTER -> "row_cluster";
                    case NAMESPACE -> "row_cluster, row_namespace";
                    case TEAM -> "row_team";
                    case NODE -> "row_class";
                    case QUEUE -> "row_queue";
                    case OUTCOME -> "row_outcome";
                    case LABEL -> "row_label";
                    case APPLICATION, TREE, PARENT, POD -> "unit IS NULL, row_cluster, row_namespace, unit, pod, uid";
                })
                .collect(Collectors.joining(", ", "step, ", "")));
    }

    /** From a row that begins with {@link #OWNER}. */
    Report.Owner ownerOf(ResultSet row) throws SQLException {
        String team = row.getString(4);
        AppRef unit = row.getString(5) == null ? null : Columns.applicationOf(row.getString(5));
        return new Report.Owner(
                row.getString(2),
                row.getString(3),
                team,
                unit == null ? null : unit.group(),
                unit == null ? null : unit.kind(),
                unit == null ? null : unit.name(),
                row.getString(6),
                row.getString(7),
                request.has(GroupBy.TEAM) ? team == null : request.has(GroupBy.PARENT) && unit == null,
                row.getString(8),
                false,
                row.getString(9),
                row.getString(10),
                row.getString(11));
    }

    Report.Owner idleOf(String cluster, @Nullable String nodeClass) {
        return new Report.Owner(
                namesClusters() ? cluster : null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                false,
                request.has(GroupBy.NODE) ? nodeClass : null,
                true,
                null,
                null,
                null);
    }

    /** What a cell comes to. In a report of what was used, the pods' own spans say what was placed. */
    ReportSum sumOf(Slots slots, ResultSet cell) throws SQLException {
        Slots.Slot slot = slots.all().get(cell.getInt("slot"));
        ReportSum sum = slots.sumOf(
                slot,
                Columns.amountOf(cell.getString("amount")),
                cell.getLong("millis"),
                cell.getLong("placed_millis"),
                cell.getString("node_class"));
        return request.basis() != Basis.USED ? sum : cell.getBoolean("used") ? sum.costing(Cost.NONE) : sum.asPlaced();
    }

    private Sql within() {
        return request.within().entrySet().stream()
                .map(row -> Sql.of("coalesce(?, ?) = ?", columnOf(row.getKey()), Report.Request.NONE, row.getValue()))
                .reduce(Sql.TRUE, Sql::and);
    }

    private static Sql columnOf(GroupBy level) {
        return Sql.of(
                switch (level) {
                    case TREE -> "coalesce(top, application)";
                    case APPLICATION, POD -> "application";
                    case NODE -> "node_class";
                    default -> level.name().toLowerCase(Locale.ROOT);
                });
    }

    private Sql shared() {
        return request.shareNamespaces().isEmpty()
                ? Sql.of("false")
                : Sql.of("(namespace IN (?))", request.shareNamespaces());
    }

    private Sql unit() {
        GroupBy unit = request.unit();
        return unit == null ? Sql.NULL : columnOf(unit);
    }

    private boolean namesClusters() {
        return request.has(GroupBy.CLUSTER) || namesNamespaces();
    }

    private boolean namesNamespaces() {
        return request.has(GroupBy.NAMESPACE) || request.unit() != null;
    }

    private static Sql only(boolean wanted, String column) {
        return wanted ? Sql.of(column) : Sql.NULL;
    }
}
