package io.podledger.cli.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

public final class FitText implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        String subject = KindColumn.of(List.of(answer)).shown().apply(answer) + " "
                + answer.path("namespace").asText() + "/" + answer.path("name").asText();
        long others = answer.path("podSets").findValues("application").stream()
                        .distinct()
                        .count()
                - 1;
        out.println(Text.printable(subject + (others > 0 ? ", with " + others + " more," : "") + executors(answer) + " "
                + verdict(answer)));
        answer.path("refusals")
                .valueStream()
                .skip(1)
                .forEach(refusal -> out.println("  also: " + Text.printable(refusal.asText())));
        answer.path("alsoShort")
                .forEach(also -> out.println(Text.printable("  also: short by %s %s in quota %s"
                        .formatted(
                                Units.human(
                                        also.path("resource").asText(),
                                        also.path("shortfall").bigIntegerValue()),
                                Units.name(also.path("resource").asText()),
                                also.path("quota").asText()))));
        if (answer.path("admittedNow").asBoolean()
                && answer.path("verdict").asText().equals("does_not_fit")) {
            out.println("The API server would admit it now, on room that others are counting on.");
        }
        if (answer.has("queue") && !answer.at("/queue/reason").equals(answer.path("reason"))) {
            out.println(Text.printable("In Kueue, " + answer.at("/queue/reason").asText()));
        }
        if (answer.has("expiresAt")) {
            out.println("Reserved until " + answer.get("expiresAt").asText());
        }
        answer.path("warnings").forEach(warning -> out.println("Warning: " + Text.printable(warning.asText())));
        JsonNode atMax = answer.path("atMaxExecutors");
        if (atMax.isObject()) {
            out.println(Text.printable("At its maximum" + executors(atMax) + " it " + verdict(atMax)));
        }
        if (answer.has("mostExecutors")) {
            out.println("The most executors that fit: " + answer.get("mostExecutors"));
        }
        printSizes(answer.path("podSets"), out);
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
        if (answer.has("hourlyCost")) {
            out.printf("%n%s%n", Text.printable("It costs " + MoneyColumn.hourly(answer.get("hourlyCost")) + "."));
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
                                "reason",
                                "queue/clusterQueue",
                                "queue/start",
                                "hourlyCost/least",
                                "hourlyCost/most",
                                "hourlyCost/currency")
                        .map(path -> Column.text(path, path))
                        .toList(),
                List.of(answer));
    }

    private static void printSizes(JsonNode sets, PrintWriter out) {
        var columns = new ArrayList<>(List.of(
                Column.text("judged as", "name"), Column.text("count", "count").rightAligned()));
        if (sets.findValues("application").stream().distinct().count() > 1) {
            columns.add(1, Column.text("of", "application/name"));
        }
        Column.keys(sets, "amount").stream()
                .skip(1)
                .filter(key -> !key.startsWith("limits.") && !key.contains(".storageclass."))
                .forEach(key -> columns.add(Column.amount(Units.name(key), "amount", key)));
        if (!sets.isEmpty()) {
            out.println();
            new Table(columns, sets).print(out);
        }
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
