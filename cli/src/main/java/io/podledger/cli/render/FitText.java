package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.model.Units;
import java.io.PrintWriter;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

public final class FitText implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        String subject = KindColumn.of(List.of(answer)).shown().apply(answer) + " "
                + answer.path("namespace").asText() + "/" + answer.path("name").asText();
        out.println(Text.printable(subject + executors(answer) + " " + verdict(answer)));
        answer.path("refusals")
                .valueStream()
                .skip(1)
                .forEach(refusal -> out.println("  also: " + Text.printable(refusal.asText())));
        JsonNode atMax = answer.path("atMaxExecutors");
        if (atMax.isObject()) {
            out.println(Text.printable("At its maximum" + executors(atMax) + " it " + verdict(atMax)));
        }
        if (answer.has("mostExecutors")) {
            out.println("The most executors that fit: " + answer.get("mostExecutors"));
        }
        if (!answer.path("largestHolders").isEmpty()) {
            String resource = answer.at("/binding/resource").asText();
            Column committed = Column.text("committed " + Units.name(resource), "committed")
                    .shownAs(value -> Units.human(resource, new BigInteger(value)));
            out.println();
            new Table(
                            List.of(
                                    Column.text("largest holders", "name"),
                                    KindColumn.of(answer.path("largestHolders")),
                                    committed.rightAligned()),
                            answer.path("largestHolders"))
                    .print(out);
        }
        if (!answer.path("notConsidered").isEmpty()) {
            out.printf("%nNot considered:%n");
            answer.path("notConsidered").forEach(note -> out.println("  " + Text.printable(note.asText())));
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                Stream.of(
                                "cluster",
                                "namespace",
                                "kind",
                                "name",
                                "verdict",
                                "executors",
                                "mostExecutors",
                                "binding/quota",
                                "binding/resource",
                                "binding/needs",
                                "binding/free",
                                "binding/shortfall",
                                "reason")
                        .map(path -> Column.text(path, path))
                        .toList(),
                List.of(answer));
    }

    private static String executors(JsonNode trial) {
        return trial.has("executors") ? " (executors: " + trial.get("executors") + ")" : "";
    }

    private static String verdict(JsonNode trial) {
        String verdict = trial.path("verdict").asText();
        return (verdict.equals("cannot_tell") ? "may or may not fit" : verdict.replace('_', ' ')) + ": "
                + trial.path("reason").asText();
    }
}
