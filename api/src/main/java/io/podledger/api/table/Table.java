package io.podledger.api.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Items under columns, aligned for a terminal or as CSV. */
public record Table(List<Column> columns, Iterable<JsonNode> items) {
    private static final String GAP = "   ";
    private static final String NARROW_GAP = "  ";
    private static final int LEFT_OUT = -1;
    private static final int SHORTEST_TEXT = 12;
    private static final int LONGEST_TEXT = 40;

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
        int[] fitted = out instanceof Screen screen ? fit(widths.clone(), screen) : widths;
        String gap = out instanceof Screen && width(fitted, GAP.length()) > Screen.WIDTH ? NARROW_GAP : GAP;
        for (List<String> line : lines) {
            var text = new StringJoiner(gap);
            for (int i = 0; i < fitted.length; i++) {
                if (fitted[i] != LEFT_OUT) {
                    String cell = line.get(i).length() > fitted[i]
                            ? line.get(i).substring(0, fitted[i] - 1) + "…"
                            : line.get(i);
                    String padding = " ".repeat(fitted[i] - cell.length());
                    text.add(columns.get(i).numeric() ? padding + cell : cell + padding);
                }
            }
            out.println(text.toString().stripTrailing());
        }
    }

    /** Spare columns go first, and then the ends of the longest texts. A figure is never cut. */
    private int[] fit(int[] widths, Screen screen) {
        while (width(widths, NARROW_GAP.length()) > Screen.WIDTH) {
            Optional<Integer> spare = IntStream.range(0, widths.length)
                    .boxed()
                    .filter(i -> widths[i] != LEFT_OUT && columns.get(i).spare() > 0)
                    .max(Comparator.comparing((Integer i) -> columns.get(i).spare())
                            .thenComparing(i -> i));
            Optional<Integer> longest = IntStream.range(0, widths.length)
                    .boxed()
                    .filter(i -> !columns.get(i).numeric() && widths[i] > SHORTEST_TEXT)
                    .max(Comparator.comparing(i -> widths[i]));
            if (longest.filter(i -> widths[i] > LONGEST_TEXT || spare.isEmpty()).isPresent()) {
                widths[longest.get()]--;
            } else if (spare.isPresent()) {
                widths[spare.get()] = LEFT_OUT;
            } else {
                break;
            }
            screen.noteShortened();
        }
        return widths;
    }

    private static int width(int[] widths, int gap) {
        return IntStream.of(widths)
                        .filter(width -> width != LEFT_OUT)
                        .map(width -> width + gap)
                        .sum()
                - gap;
    }

    public void printCsv(Writer out, boolean headed) {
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
