package io.podledger.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Table;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/** Another view, followed by what its answer was computed from. */
public record ReplayView(View answer) implements View {
    public static List<String> describe(JsonNode input) {
        String offsets = input.path("partitions")
                .valueStream()
                .map(range -> range.path("partition") + ":[" + range.path("from") + "," + range.path("until") + ")")
                .collect(Collectors.joining(" "));
        return List.of(
                "Rules    " + input.path("rules"),
                "Offsets  " + offsets,
                "SHA-256  " + input.path("sha256").asText());
    }

    @Override
    public void print(JsonNode json, PrintWriter out) {
        answer.print(json, out);
        out.println();
        describe(json.path("input")).forEach(out::println);
    }

    @Override
    public Table csv(JsonNode json) {
        return answer.csv(json);
    }
}
