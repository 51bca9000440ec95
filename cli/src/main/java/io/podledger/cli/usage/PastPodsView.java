package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** The pods of one namespace at a past instant. */
public final class PastPodsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        csv(answer).print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        JsonNode pods = answer.at("/items/0/pods");
        var columns = new ArrayList<>(List.of(
                Column.text("pod", "name"),
                Column.text("uid", "uid"),
                Column.text("kind", "application/kind"),
                Column.text("application", "application/name")));
        Column.keys(pods, "held").stream()
                .skip(1)
                .forEach(key -> columns.add(Column.amount(Units.name(key), "held", key)));
        return new Table(columns, pods);
    }
}
