package io.podledger.api.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One column of a table, and how to take its cell from an item.
 *
 * @param name for CSV, where it is the field's path in the JSON
 * @param exact the cell in CSV
 * @param shown the cell on a terminal
 * @param spare in a table that is too wide, the highest go first; 0 stays
 */
public record Column(
        String heading,
        String name,
        boolean numeric,
        Function<JsonNode, String> exact,
        Function<JsonNode, String> shown,
        int spare) {
    public Column(
            String heading,
            String name,
            boolean numeric,
            Function<JsonNode, String> exact,
            Function<JsonNode, String> shown) {
        this(heading, name, numeric, exact, shown, 0);
    }

    /** The path's steps are separated by slashes. */
    public static Column text(String heading, String path) {
        return computed(
                heading, path.replace('/', '.'), item -> item.at("/" + path).asText());
    }

    public static Column computed(String heading, String name, Function<JsonNode, String> cell) {
        return new Column(heading, name, false, cell, cell);
    }

    /** One key of the amount in the item's field {@code figure}. */
    public static Column amount(String heading, String figure, String key) {
        return new Column(
                heading,
                figure + "." + key,
                true,
                item -> item.has(figure)
                        ? item.path(figure).path(key).bigIntegerValue().toString()
                        : "",
                item -> item.has(figure)
                        ? Units.human(key, item.path(figure).path(key).bigIntegerValue())
                        : "");
    }

    /** A column for every key that any item has in that figure. */
    public static List<Column> everyAmount(String figure, Iterable<JsonNode> items) {
        return keys(items, figure).stream()
                .map(key -> amount(figure + "." + key, figure, key))
                .toList();
    }

    /** A column for every label that any item has. */
    public static List<Column> everyLabel(Iterable<JsonNode> items) {
        var keys = new TreeSet<String>();
        items.forEach(item -> item.path("labels").fieldNames().forEachRemaining(keys::add));
        return keys.stream()
                .map(key -> computed(
                        key,
                        "labels." + key,
                        item -> item.path("labels").path(key).asText()))
                .toList();
    }

    /** Pods, cpu and memory, and then whatever else any item has in those figures. */
    public static List<String> keys(Iterable<JsonNode> items, String... figures) {
        var more = new TreeSet<String>();
        items.forEach(item -> Stream.of(figures)
                .forEach(figure -> item.path(figure).fieldNames().forEachRemaining(more::add)));
        return Stream.concat(Stream.of(Amount.PODS, Amount.CPU, Amount.MEMORY), more.stream())
                .distinct()
                .toList();
    }

    public Column shownAs(UnaryOperator<String> change) {
        return new Column(
                heading,
                name,
                numeric,
                exact,
                exact.andThen(cell -> cell.isEmpty() ? cell : change.apply(cell)),
                spare);
    }

    /** Blank in the other rows. */
    public Column onlyWhere(Predicate<JsonNode> known) {
        return new Column(
                heading,
                name,
                numeric,
                row -> known.test(row) ? exact.apply(row) : "",
                row -> known.test(row) ? shown.apply(row) : "",
                spare);
    }

    public Column rightAligned() {
        return new Column(heading, name, true, exact, shown, spare);
    }

    public Column spare(int rank) {
        return new Column(heading, name, numeric, exact, shown, rank);
    }
}
