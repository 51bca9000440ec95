package io.podledger.api.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;

/** Items under columns, aligned for a terminal or as CSV. */
public record Table(List<Column> columns, Iterable<JsonNode> items) {
    private static final String GAP = "   ";

    public void print(PrintWriter out) {
        print(out, true, new int[columns.size()]);
    }

    /** The widths given are the least; they grow to fit. */
    public void print(PrintWriter out, boolean headed, int[] widths) {
        var lines = new ArrayList<List<String>>();
        if (headed) {
            lines.add(columns.stream()
                    .map(column -> Text.printable(column.heading()).toUpperCase(Locale.ROOT))
                    .toList());
        }
        items.forEach(item -> lines.add(columns.stream()
                .map(column -> Text.printable(column.shown().apply(item)))
                .toList()));

        lines.forEach(line ->
                Arrays.setAll(widths, i -> Math.max(widths[i], line.get(i).length())));
        for (List<String> line : lines) {
            var text = new StringJoiner(GAP);
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - line.get(i).length());
                text.add(columns.get(i).numeric() ? padding + line.get(i) : line.get(i) + padding);
            }
            out.println(text.toString().stripTrailing());
        }
    }

    public void printCsv(PrintWriter out, boolean headed) {
        try (JsonGenerator csv = CsvFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
                .build()
                .createGenerator(out)) {
            if (headed) {
                writeRow(csv, Column::name);
            }
            for (JsonNode item : items) {
                writeRow(csv, column -> column.exact().apply(item));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeRow(JsonGenerator csv, Function<Column, String> cell) throws IOException {
        csv.writeArray(columns.stream().map(cell).map(Text::cell).toArray(String[]::new), 0, columns.size());
    }
}
