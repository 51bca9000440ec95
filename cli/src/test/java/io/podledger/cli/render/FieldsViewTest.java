package io.podledger.cli.render;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.model.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class FieldsViewTest {
    @Test
    void shouldPrintALineForEachFieldWithNoControlCharacters() {
        var shown = new StringWriter();

        new FieldsView()
                .print(
                        Json.MAPPER
                                .createObjectNode()
                                .put("directory", "a\033[2J\nb")
                                .put("filesWritten", 3),
                        new PrintWriter(shown));

        assertThat(shown.toString().lines()).containsExactly("Directory      a [2J b", "Files written  3");
    }
}
