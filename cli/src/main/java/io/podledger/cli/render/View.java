package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Table;
import java.io.PrintWriter;

/** How one command's answer looks to a person, and to a spreadsheet. */
public interface View {
    void print(JsonNode answer, PrintWriter out);

    Table csv(JsonNode answer);
}
