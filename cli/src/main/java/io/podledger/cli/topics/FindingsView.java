package io.podledger.cli.topics;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.util.List;

/** What is missing or wrong on a Kafka. */
public final class FindingsView implements View {

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        for (JsonNode finding : answer.get("items")) {
            out.println(Text.printable((finding.get("fatal").asBoolean() ? "ERROR    " : "warning  ")
                    + finding.get("resource").asText() + ": "
                    + finding.get("problem").asText()));
        }
        out.println(
                answer.get("usable").asBoolean()
                        ? "podledger can run on these topics."
                        : "`podledger topics --print` lists what to ask for.");
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                List.of(
                        Column.text("resource", "resource"),
                        Column.text("fatal", "fatal"),
                        Column.text("problem", "problem")),
                answer.get("items"));
    }
}
