package io.podledger.history.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Money;
import io.podledger.aggregate.live.Ownership;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Session;
import io.podledger.history.table.SpanTable;
import io.podledger.history.table.Sql;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a report's rows from its cells, one at a time. */
final class ReportRows {

    /** A part of a row. */
    private record Cell(
            Slots.Slot slot,
            Report.Owner owner,
            ReportSum sum,
            @Nullable String nodeClass,
            @Nullable PodEvidence evidence) {}

    private final Session session;
    private final Cells cells;
    private final Slots slots;
    private final Idle idle;
    private final CostShares shares;

    ReportRows(Session session, Cells cells, Slots slots, ReportTotals totals) {
        this.session = session;
        this.cells = cells;
        this.slots = slots;
        this.idle = totals.idle;
        this.shares = totals.shares;
    }

    long count() {
        return session.list(
                                Sql.of(
                                        "SELECT count(*) FROM (SELECT DISTINCT ? FROM cells WHERE ? AND millis > 0)",
                                        Cells.OWNER,
                                        Cells.OF_ROWS),
                                row -> row.getLong(1))
                        .get(0)
                + idle.rows().size();
    }

    /** In order. The idle of a step follows its other rows. */
    Iterator<ReportRow> all() {
        return new Merged(read(Sql.of("cells")), idle.rows());
    }

    /** SQL picks them, by sizes that are near enough. They are then put in order by their exact ones. */
    List<ReportRow> first(Report.Top top) {
        session.execute(
                "CREATE TEMP TABLE picked AS SELECT ? FROM ? WHERE ? AND millis > 0 GROUP BY ? ORDER BY sum(size)::FLOAT DESC, ? LIMIT ?",
                Cells.OWNER,
                sized(top.order()),
                Cells.OF_ROWS,
                Cells.OWNER,
                cells.order(),
                top.rows());
        String same = Stream.of(Cells.OWNER.text().split(", ", -1))
                .map(column -> "cells.%s IS NOT DISTINCT FROM picked.%s".formatted(column, column))
                .collect(Collectors.joining(" AND "));
        var rows = new ArrayList<ReportRow>();
        new Merged(read(Sql.of("cells SEMI JOIN picked ON " + same)), idle.rows()).forEachRemaining(rows::add);
        return rows.stream()
                .sorted(Comparator.comparing((ReportRow row) -> row.size(top.order()))
                        .reversed())
                .limit(top.rows())
                .toList();
    }

    private Sql sized(Report.Order order) {
        record Alike(int period, @Nullable String nodeClass, String amount) {}
        session.table(
                "sizes",
                "period INTEGER, class VARCHAR, amount VARCHAR, each DOUBLE",
                session.list(
                        // Measured amounts are nearly all different, and count for no size.
                        Sql.of("SELECT DISTINCT period, node_class, amount FROM cells WHERE NOT used"),
                        row -> new Alike(row.getInt(1), row.getString(2), row.getString(3))),
                (row, one) -> row.append(one.period)
                        .append(requireNonNullElse(one.nodeClass, ""))
                        .append(one.amount)
                        .append(sizeOf(slots.period(one.period), Columns.amountOf(one.amount), one.nodeClass, order)));
        return Sql.of(
                "(SELECT *, CASE WHEN used THEN 0 ELSE ? * each END AS size FROM (SELECT *, coalesce(node_class, '') AS class FROM cells) LEFT JOIN sizes USING (period, class, amount))",
                Sql.of(order == Report.Order.COST ? "placed_millis" : "millis"));
    }

    /** For a millisecond. */
    private double sizeOf(Slots.Period period, Amount amount, @Nullable String nodeClass, Report.Order order) {
        if (order != Report.Order.COST) {
            return ReportRow.sizeOf(period.tariff().withCards(amount, nodeClass), order)
                    .doubleValue();
        }
        Cost own = period.tariff().costOf(amount, nodeClass);
        return Money.roughly(
                own.plus(shares.estimate(period.cluster(), nodeClass, own)).total());
    }

    private Iterator<Cell> read(Sql source) {
        boolean byPod = cells.request().has(Report.GroupBy.POD);
        boolean withTeams = cells.request().unit() != null && cells.request().unit() != Report.GroupBy.PARENT;
        return session.stream(
                Sql.of(
                        "SELECT ?, slot, used, team, node_class, amount, millis, placed_millis ? FROM ? WHERE ? AND millis > 0 ORDER BY ? ?",
                        Cells.OWNER,
                        Sql.of(byPod ? ", began, ended, team_from, part, offsets" : ""),
                        source,
                        Cells.OF_ROWS,
                        cells.order(),
                        Sql.of(byPod ? ", began" : "")),
                row -> {
                    Report.Owner owner = cells.ownerOf(row);
                    Slots.Slot slot = slots.all().get(row.getInt("slot"));
                    Amount amount = Columns.amountOf(row.getString("amount"));
                    ReportSum sum = cells.sumOf(slots, row);
                    return new Cell(
                            slot,
                            owner,
                            withTeams ? sum.of(row.getString("team")) : sum,
                            row.getString("node_class"),
                            owner.uid() == null ? null : evidenceOf(row, owner, amount));
                });
    }

    private static PodEvidence evidenceOf(ResultSet row, Report.Owner pod, Amount amount) throws SQLException {
        String teamFrom = row.getString("team_from");
        return new PodEvidence(
                Billed.counted(amount).capped(),
                Instant.ofEpochMilli(row.getLong("began")),
                Instant.ofEpochMilli(row.getLong("ended")),
                teamFrom == null
                        ? List.of()
                        : List.of(
                                teamFrom.equals(SpanTable.OWN_APPLICATION)
                                        ? Ownership.nameOf(requireNonNull(pod.application()))
                                        : teamFrom),
                row.getInt("part"),
                Stream.of(requireNonNullElse(row.getString("offsets"), "").split(" ", -1))
                        .filter(offset -> !offset.isEmpty())
                        .map(Long::valueOf)
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** Adds up each row's cells, which follow one another. */
    private final class Merged implements Iterator<ReportRow> {
        private final Iterator<Cell> source;
        private final Deque<ReportRow> spare;
        private @Nullable Cell cell;
        private @Nullable ReportRow row;

        Merged(Iterator<Cell> source, List<ReportRow> spare) {
            this.source = source;
            this.spare = new ArrayDeque<>(spare);
            this.cell = source.hasNext() ? source.next() : null;
        }

        @Override
        public boolean hasNext() {
            while (row == null && cell != null) {
                ReportRow next = rowFrom(cell);
                row = next.sum().isEmpty() ? null : next;
            }
            return row != null || !spare.isEmpty();
        }

        @Override
        public ReportRow next() {
            ReportRow next = hasNext() ? row : null;
            if (next == null || (!spare.isEmpty() && spare.element().step() < next.step())) {
                return spare.remove();
            }
            row = null;
            return next;
        }

        private ReportRow rowFrom(Cell first) {
            int step = first.slot.step();
            ReportSum sum = ReportSum.NONE;
            PodEvidence evidence = null;
            Cost shared = Cost.NONE;
            for (;
                    cell != null && cell.slot.step() == step && cell.owner.equals(first.owner);
                    cell = source.hasNext() ? source.next() : null) {
                sum = sum.plus(cell.sum);
                evidence = evidence == null || cell.evidence == null ? cell.evidence : evidence.and(cell.evidence);
                shared = shared.plus(shares.take(cell.slot.cluster(), cell.nodeClass, cell.sum.cost()));
            }
            return new ReportRow(step, first.owner, sum.costing(sum.cost().plus(shared)), evidence);
        }
    }
}
