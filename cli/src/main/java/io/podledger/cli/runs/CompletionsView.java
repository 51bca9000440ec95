package io.podledger.cli.runs;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.Format;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

public final class CompletionsView implements View {
    /** Rows that are printed as they come cannot be measured first. */
    private static final int[] USUAL_WIDTHS = {20, 16, 16, 24, 10, 4, 14, 8};

    private boolean headed;

    /** Of an endless list, by its first row. */
    private @Nullable JsonNode currency;

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        new Table(columns(answer.path("items"), answer.findValue("currency")), answer.path("items")).print(out);
    }

    /** Prints one more of an endless list: a row, a line of JSON, or a YAML document. */
    public void printNext(JsonNode completion, Format format, PrintWriter out) {
        currency = headed ? currency : completion.get("currency");
        switch (format) {
            case TABLE, WIDE -> {
                List<Column> columns = columns(List.of(completion), currency);
                new Table(columns, List.of(completion))
                        .print(out, !headed, Arrays.copyOf(USUAL_WIDTHS, columns.size()));
            }
            case CSV -> new Table(csvColumns(List.of()), List.of(completion)).printCsv(out, !headed);
            case JSON -> out.println(completion);
            case YAML -> {
                out.println("---");
                format.print(completion, this, out);
            }
        }
        headed = true;
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(csvColumns(answer.path("items")), answer.path("items"));
    }

    private static List<Column> columns(Iterable<JsonNode> runs, @Nullable JsonNode currency) {
        var columns = new ArrayList<>(List.of(
                Column.text("finished", "finishedAt").shownAs(time -> time.replaceFirst("\\.\\d+", "")),
                Column.text("namespace", "namespace"),
                KindColumn.of(runs).spare(1),
                Column.computed("name", "name", CompletionsView::name),
                Column.text("outcome", "outcome"),
                seconds("wait", "waitSeconds").spare(1),
                Column.amount("cpu still held", "stillHeld", Amount.CPU).spare(2),
                Column.computed("error", "error", CompletionsView::error)
                        .shownAs(text -> text.length() > 80 ? text.substring(0, 79) + "…" : text)));
        if (StreamSupport.stream(runs.spliterator(), false)
                        .map(run -> run.path("cluster"))
                        .distinct()
                        .count()
                > 1) {
            columns.add(1, Column.text("cluster", "cluster"));
        }
        if (currency != null) {
            columns.add(columns.size() - 1, MoneyColumn.of(currency.asText(), "cost"));
        }
        return columns;
    }

    static Column seconds(String heading, String field) {
        return Column.text(heading, field)
                .shownAs(seconds -> Units.age(Duration.ofSeconds(Long.parseLong(seconds))))
                .rightAligned();
    }

    private static String disruptions(JsonNode run) {
        return run.path("disruptions")
                .propertyStream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }

    private static String name(JsonNode run) {
        JsonNode top = run.path("topLevel");
        boolean child = top.isObject()
                && Stream.of("group", "kind", "name")
                        .anyMatch(field -> !top.path(field).equals(run.path(field)));
        return run.path("sparkName").asText(run.path("name").asText())
                + (child
                        ? " (of " + top.path("kind").asText() + " "
                                + top.path("name").asText() + ")"
                        : "");
    }

    /** The cause first, where the message does not have it. */
    private static String error(JsonNode run) {
        JsonNode failure = run.path("failure");
        String message = run.path("errorMessage").asText();
        String reason = failure.path("reason").asText();
        if (message.contains(reason)) {
            return message.isEmpty() && !disruptions(run).isEmpty() ? "(after " + disruptions(run) + ")" : message;
        }
        String cause = (reason.equals("Error")
                        ? "exit code " + failure.path("exitCode").asText()
                        : reason)
                + (failure.has("pod") ? " in " + failure.path("pod").asText() : "");
        return message.isEmpty() ? cause : cause + ": " + message;
    }

    private static List<Column> csvColumns(Iterable<JsonNode> items) {
        var columns = new ArrayList<Column>();
        Stream.of(
                        "id",
                        "cluster",
                        "namespace",
                        "group",
                        "kind",
                        "name",
                        "uid",
                        "outcome",
                        "startedAt",
                        "finishedAt",
                        "backfill",
                        "attempt",
                        "sparkApplicationId",
                        "yunikornApplicationId",
                        "errorMessage")
                .forEach(field -> columns.add(Column.text(field, field)));
        columns.addAll(Column.everyAmount("stillHeld", items));
        Stream.of(
                        "blindShare",
                        "team",
                        "queue",
                        "topLevel/group",
                        "topLevel/kind",
                        "topLevel/name",
                        "failure/reason",
                        "failure/exitCode",
                        "failure/pod",
                        "cost",
                        "currency",
                        "createdAt",
                        "waitSeconds",
                        "sparkName")
                .forEach(field -> columns.add(Column.text(field, field)));
        columns.add(Column.computed(
                "disruptions",
                "disruptions",
                run -> run.has("disruptions") && run.get("disruptions").isEmpty() ? "0" : disruptions(run)));
        columns.addAll(Column.everyLabel(items));
        return columns;
    }
}
