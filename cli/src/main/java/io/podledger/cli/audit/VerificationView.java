package io.podledger.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.util.stream.Stream;

public final class VerificationView implements View {
    @Override
    public void print(JsonNode result, PrintWriter out) {
        out.printf(
                "%s: %s records checked, %s differences, %s not verifiable%n",
                result.path("verified").asBoolean() ? "Verified" : "NOT VERIFIED",
                result.path("checked"),
                result.path("differences").size()
                        + result.path("moreDifferences").asLong(),
                result.path("notVerifiable"));
        if (!result.path("differences").isEmpty()) {
            out.println();
            // A table would cut short what matters most.
            for (JsonNode one : result.get("differences")) {
                out.println(Text.printable("%s %s %s  %s"
                        .formatted(
                                one.path("topic").asText(),
                                one.path("partition").asText(),
                                one.path("key").asText(),
                                one.path("what").asText())));
            }
        }
    }

    @Override
    public Table csv(JsonNode result) {
        return new Table(
                Stream.of("topic", "partition", "key", "what")
                        .map(field -> Column.text(field, field))
                        .toList(),
                result.path("differences"));
    }
}
