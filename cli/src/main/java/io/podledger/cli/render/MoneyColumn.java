package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.Collectors;

/** Money in a table. */
public final class MoneyColumn {
    private MoneyColumn() {}

    /** To the cent; but what is less keeps two digits, so that it does not pass for free. */
    public static String shown(String exact) {
        var money = new BigDecimal(exact);
        BigDecimal cents = money.setScale(2, RoundingMode.HALF_EVEN);
        return (cents.signum() == 0 && money.signum() != 0 ? money.round(new MathContext(2)) : cents).toPlainString();
    }

    /** Such as "1.20 to 3.40 EUR an hour". */
    public static String hourly(JsonNode cost) {
        String least = shown(cost.path("least").asText());
        String most = shown(cost.path("most").asText());
        return least + (least.equals(most) ? "" : " to " + most) + " "
                + cost.path("currency").asText() + " an hour" + (least.equals(most) ? "" : ", by the node")
                + (cost.has("unpriced")
                        ? "; there is no rate for "
                                + cost.path("unpriced")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .collect(Collectors.joining(", "))
                        : "");
    }

    /** A star marks a cost that leaves something out. */
    public static Column of(String heading, String field) {
        return new Column(
                heading,
                field,
                true,
                row -> row.path(field).asText(),
                row -> !row.has(field)
                        ? ""
                        : (row.has("unpriced") ? "*" : "")
                                + shown(row.path(field).asText()));
    }
}
