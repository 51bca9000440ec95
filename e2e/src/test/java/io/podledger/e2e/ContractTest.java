package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.Route;
import io.podledger.cli.Podledger;
import io.podledger.e2e.support.Contract;
import io.podledger.model.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ContractTest {
    @ParameterizedTest
    @EnumSource
    void shouldDocumentEachRouteWithItsParameters(Route route) {
        JsonNode operation = Contract.OPEN_API
                .get("paths")
                .path(route.path())
                .path(route.style() == Route.Style.POST ? "post" : "get");
        assertThat(operation.isObject()).isTrue();
        assertThat(operation.path("parameters").findValuesAsText("$ref"))
                .map(reference ->
                        Contract.OPEN_API.at(reference.substring(1)).get("name").asText())
                .containsExactlyInAnyOrderElementsOf(route.parameters());
    }

    @Test
    void shouldDocumentEachTopic() {
        assertThat(Contract.ASYNC_API.findValuesAsText("address"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(Topic.values())
                        .map(topic -> topic.named("podledger."))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"schema":1,"field":"f","reason":"r"}                                               | position
            {"schema":1,"field":"f","reason":"r","position":{"partition":0,"offset":1,"new":2}} | does not document new
            """)
    void shouldCatchARecordThatDepartsFromItsSchema(String record, String complaint) {
        assertThatThrownBy(() -> Contract.checkRecord("podledger.rejected", record))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void shouldListEachCommandAndOptionInTheReference() throws IOException {
        String reference = Files.readString(Path.of("../docs/commands.md"));
        var silent = new PrintWriter(Writer.nullWriter());
        var options = new TreeSet<String>();
        Podledger.commandLine(new io.podledger.cli.Console(
                        Map.of(), InputStream.nullInputStream(), silent, silent, Clock.systemUTC(), false))
                .getSubcommands()
                .forEach((name, command) -> {
                    assertThat(reference).contains("| `" + name);
                    command.getCommandSpec().options().forEach(option -> options.add(option.longestName()));
                });
        assertThat(Pattern.compile("(?<=`|, )--[a-z-]+")
                        .matcher(reference)
                        .results()
                        .map(MatchResult::group)
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(options);
    }
}
