package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import java.io.PrintWriter;
import java.util.List;

/** An answer's plain fields, as one row. */
public final class FieldsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        csv(answer).print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                answer.propertyStream()
                        .filter(field -> field.getValue().isValueNode())
                        .map(field -> Column.text(field.getKey().replaceAll("([A-Z])", " $1"), field.getKey()))
                        .toList(),
                List.of(answer));
    }
}
