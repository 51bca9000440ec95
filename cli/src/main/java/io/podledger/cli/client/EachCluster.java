package io.podledger.cli.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.Grant;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.render.Format;
import io.podledger.cli.render.View;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Puts a question to each cluster, where none is named and there are several. A table is shown for each, and any other format has the items of all. */
public final class EachCluster {
    private final Console console;
    private final Format format;
    private final List<JsonNode> answers = new ArrayList<>();
    private @Nullable String current;
    private @Nullable View view;

    public EachCluster(Console console, Format format) {
        this.console = console;
        this.format = format;
    }

    /** Returns the exit code. The question must print through {@link #print}. */
    public int ask(@Nullable String named, ToIntFunction<@Nullable String> question) {
        try {
            return question.applyAsInt(named);
        } catch (Failure e) {
            String message = String.valueOf(e.getMessage());
            if (!message.startsWith(Clusters.NAME_ONE)) {
                throw e;
            }
            askEach(List.of(message.substring(Clusters.NAME_ONE.length()).split(", ", -1)), question);
            return Exit.OK;
        }
    }

    public void print(JsonNode answer, View shownBy) {
        if (current != null) {
            if (format.isTable()) {
                console.out()
                        .println((answers.isEmpty() ? "" : System.lineSeparator()) + "Cluster "
                                + Text.printable(current));
            }
            answers.add(answer.<ObjectNode>deepCopy().put("cluster", current));
            view = shownBy;
        }
        if (current == null || format.isTable()) {
            format.print(answer, shownBy, console.out());
        }
    }

    private void askEach(List<String> clusters, ToIntFunction<@Nullable String> question) {
        Failure missing = null;
        for (String name : clusters) {
            current = name;
            try {
                var unused = question.applyAsInt(name);
            } catch (Failure e) {
                // A namespace need not be in every cluster, nor a token be for it there.
                if (e.cause() != Failure.Cause.NOT_FOUND
                        && !String.valueOf(e.getMessage()).startsWith(Grant.NOT_FOR)) {
                    throw e;
                }
                missing = e;
            }
        }
        if (view == null) {
            throw requireNonNull(missing);
        } else if (format == Format.CSV) {
            csv(view).printCsv(console.out(), true);
        } else if (!format.isTable()) {
            format.print(together(), view, console.out());
        }
        console.out().flush();
    }

    private Table csv(View shownBy) {
        var columns = new LinkedHashMap<String, Column>();
        var rows = new ArrayList<JsonNode>();
        columns.put("cluster", Column.text("cluster", "cluster"));
        for (JsonNode answer : answers) {
            Table table = shownBy.csv(answer);
            table.columns().forEach(column -> columns.putIfAbsent(column.name(), column));
            table.items().forEach(row -> rows.add(withCluster(row, answer)));
        }
        return new Table(List.copyOf(columns.values()), rows);
    }

    /** {@code items} has those of all, each with its cluster. {@code clusters} has the rest of each answer. */
    private JsonNode together() {
        ObjectNode all = Json.MAPPER.createObjectNode();
        all.putArray("items")
                .addAll(answers.stream()
                        .flatMap(answer -> answer.path("items").valueStream().map(item -> withCluster(item, answer)))
                        .toList());
        all.putArray("clusters")
                .addAll(answers.stream()
                        .<JsonNode>map(answer -> answer.<ObjectNode>deepCopy().without("items"))
                        .toList());
        return all.set(
                "freshness",
                answers.stream()
                        .map(answer -> answer.path("freshness"))
                        .max(Comparator.comparing(
                                freshness -> freshness.path("stale").asBoolean()))
                        .orElseThrow());
    }

    private static JsonNode withCluster(JsonNode item, JsonNode answer) {
        return item.has("cluster") ? item : item.<ObjectNode>deepCopy().set("cluster", answer.get("cluster"));
    }
}
