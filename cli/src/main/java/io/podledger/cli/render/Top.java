package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.List;

/** The first rows of a table. */
public final class Top {
    private Top() {}

    public static List<JsonNode> of(List<JsonNode> rows, int most) {
        return rows.stream().limit(most).toList();
    }

    public static void noteTheRest(List<JsonNode> rows, int most, PrintWriter out) {
        if (rows.size() > most) {
            out.println("(" + most + " of " + rows.size() + " rows)");
        }
    }
}
