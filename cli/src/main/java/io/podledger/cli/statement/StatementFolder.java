package io.podledger.cli.statement;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.route.Statements;
import io.podledger.api.table.FocusTable;
import io.podledger.api.table.ReportTable;
import io.podledger.api.table.Table;
import io.podledger.cli.render.Format;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.stream.Stream;

/** The files of one closed month. None is ever written over. */
record StatementFolder(Path path) {
    private static final String STATEMENT = "statement.json";

    void requireNone() {
        if (Files.exists(path.resolve(STATEMENT))) {
            throw Failure.badInput(
                    path + " has a statement already: check it with --check, or choose another directory");
        }
    }

    /** The statement comes last, so a folder that has it has the rest. */
    void write(JsonNode statement) {
        JsonNode report = statement
                .get("report")
                .<ObjectNode>deepCopy()
                .put("statement", statement.path("digest").asText());
        var files = new LinkedHashMap<String, String>();
        files.put("statement.csv", csv(ReportTable.of(report)));
        files.put("focus.csv", csv(FocusTable.of(report)));
        Stream.of("prices", "teams")
                .forEach(terms -> files.put(terms + ".yaml", printed(Format.YAML, statement.get(terms))));
        var taken = new HashSet<String>();
        for (TeamBill bill : TeamBill.allIn(statement)) {
            if (!bill.team().equals(TeamBill.IDLE)) {
                String stem = "team-" + bill.team().replaceAll("[^\\w.-]", "_").replaceFirst("(.{100}).+", "$1");
                String name = stem;
                // Some file systems do not tell ML from ml.
                for (int i = 2; !taken.add(name.toLowerCase(Locale.ROOT)); i++) {
                    name = stem + "-" + i;
                }
                files.put(name + ".html", TeamPage.of(statement, bill));
            }
        }
        files.put(STATEMENT, printed(Format.JSON, statement));
        files.keySet().stream()
                .map(path::resolve)
                .filter(Files::exists)
                .findFirst()
                .ifPresent(file -> {
                    throw Failure.badInput(file + " would be written over: choose another directory");
                });
        try {
            Files.createDirectories(path);
            for (var file : files.entrySet()) {
                Files.writeString(path.resolve(file.getKey()), file.getValue(), StandardOpenOption.CREATE_NEW);
            }
        } catch (IOException e) {
            throw Failure.badInput("cannot write to " + path + ": " + Failure.rootMessage(e));
        }
    }

    JsonNode read() {
        Path file = path.resolve(STATEMENT);
        JsonNode statement;
        try {
            statement = Json.MAPPER.readTree(file.toFile());
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + ": " + Failure.rootMessage(e));
        }
        if (!Statements.digestOf(statement).equals(statement.path("digest").asText())) {
            throw Failure.badInput(file + " does not match its digest: it has been edited since it was closed");
        }
        return statement;
    }

    private static String csv(Table table) {
        var text = new StringWriter();
        table.printCsv(text, true);
        return text.toString();
    }

    private static String printed(Format format, JsonNode document) {
        var text = new StringWriter();
        var out = new PrintWriter(text);
        format.print(document, new StatementView(), out);
        out.flush();
        return text.toString();
    }
}
