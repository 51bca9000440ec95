package io.podledger.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.cli.option.Console;
import io.podledger.model.Json;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;

/** One run of the command line, in this process. */
public record Call(int exit, String out, String err) {
    public static Call of(String input, String... arguments) {
        return in(Map.of("HOME", "/nonexistent"), input, arguments);
    }

    static Call in(Map<String, String> environment, String input, String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        var console = new Console(
                environment,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err, true),
                InstantSource.fixed(Instant.parse("2026-03-01T00:00:00Z")),
                false);
        int exit = Podledger.run(console, arguments);
        return new Call(exit, out.toString(), err.toString());
    }

    JsonNode json() {
        return Json.read(out.getBytes(UTF_8), JsonNode.class);
    }
}
