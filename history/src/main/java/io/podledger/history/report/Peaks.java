package io.podledger.history.report;

import io.podledger.history.table.Columns;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.model.Failure;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The most of each resource that a report's rows had at one instant: a running sum over the times at which their cells begin and end. */
final class Peaks {
    private static final int MOST_ROWS = 100_000;
    private static final int MOST_RESOURCES = 100;

    private record Row(int step, Report.Owner owner) {}

    final Amount total;
    private final Map<Row, Amount> rows = new HashMap<>();
    private final List<String> keys;

    Peaks(Session session, Cells cells, long count) {
        List<String> amounts = session.list(
                Sql.of("SELECT DISTINCT amount FROM cells WHERE ?", Cells.OF_ROWS), row -> row.getString(1));
        keys = Stream.concat(
                        Stream.of(Amount.PODS),
                        amounts.stream()
                                .flatMap(amount -> Billed.counted(Columns.amountOf(amount)).asMap().keySet().stream()))
                .distinct()
                .toList();
        if (count > MOST_ROWS || keys.size() > MOST_RESOURCES) {
            throw Failure.badInput("peaks are for at most " + MOST_ROWS + " rows and " + MOST_RESOURCES
                    + " resources: take longer steps, or one namespace");
        }
        session.table("vectors", "amount VARCHAR, " + each("v%d HUGEINT"), amounts, (row, amount) -> {
            row.append(amount);
            for (String key : keys) {
                row.append(Columns.amountOf(amount).get(key));
            }
        });
        session.forEach(
                sweep(cells, Cells.OWNER),
                row -> rows.put(new Row(row.getInt("step"), cells.ownerOf(row)), amountOf(row)));
        total = session.list(sweep(cells, Sql.of("wanted")), this::amountOf).stream()
                .findFirst()
                .orElse(Amount.NONE);
    }

    /** Absent for the idle. */
    @Nullable
    Amount of(ReportRow row) {
        return rows.get(new Row(row.step(), row.owner()));
    }

    private Sql sweep(Cells cells, Sql owner) {
        boolean byNode = cells.request().has(Report.GroupBy.NODE);
        String from = cells.request().basis().countsOnlyPlaced()
                ? "is_placed"
                : byNode ? "CASE WHEN placed THEN is_placed ELSE begins END" : "begins";
        String to = byNode ? "CASE WHEN placed THEN ends ELSE is_placed END" : "ends";
        return Sql.of(
                "SELECT ?, " + each("max(v%1$d)::VARCHAR AS v%1$d") + " FROM (SELECT ?, "
                        + each("sum(v%1$d) OVER so_far AS v%1$d")
                        + " FROM (SELECT ?, CASE WHEN sign > 0 THEN " + from + " ELSE " + to + " END AS instant, "
                        + each("sum(sign * copies * v%1$d) AS v%1$d")
                        + " FROM cells JOIN vectors USING (amount), (VALUES (1), (-1)) AS signs(sign) WHERE ? AND millis > 0 GROUP BY ALL)"
                        + " WINDOW so_far AS (PARTITION BY ? ORDER BY instant)) GROUP BY ALL",
                owner,
                owner,
                owner,
                Cells.OF_ROWS,
                owner);
    }

    private String each(String column) {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> String.format(Locale.ROOT, column, i))
                .collect(Collectors.joining(", "));
    }

    private Amount amountOf(ResultSet row) throws SQLException {
        var values = new HashMap<String, BigInteger>();
        for (int i = 0; i < keys.size(); i++) {
            values.put(keys.get(i), new BigInteger(row.getString("v" + i)));
        }
        return Amount.of(values).capped();
    }
}
