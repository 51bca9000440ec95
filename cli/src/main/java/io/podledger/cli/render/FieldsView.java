package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** An answer's plain fields: a line each, or one row of CSV. */
public final class FieldsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        int width = fieldsOf(answer)
                .mapToInt(field -> wordsOf(field).length())
                .max()
                .orElse(0);
        fieldsOf(answer)
                .forEach(field -> out.println(wordsOf(field)
                        + " ".repeat(width + 2 - wordsOf(field).length())
                        + Text.printable(answer.path(field).asText())));
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                fieldsOf(answer)
                        .map(field -> Column.text(wordsOf(field), field))
                        .toList(),
                List.of(answer));
    }

    private static Stream<String> fieldsOf(JsonNode answer) {
        return answer.propertyStream()
                .filter(field -> field.getValue().isValueNode())
                .map(Map.Entry::getKey);
    }

    private static String wordsOf(String field) {
        return field.substring(0, 1).toUpperCase(Locale.ROOT)
                + field.substring(1).replaceAll("([A-Z])", " $1").toLowerCase(Locale.ROOT);
    }
}
