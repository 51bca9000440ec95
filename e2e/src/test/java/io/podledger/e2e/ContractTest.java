package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Route;
import io.podledger.e2e.support.Contract;
import io.podledger.model.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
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
                .path(
                        route.style() == Route.Style.STREAM
                                ? "get"
                                : route.style().name().toLowerCase(Locale.ROOT));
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
    void shouldLinkOnlyToPagesAndHeadingsThatExist() throws IOException {
        List<Path> pages;
        try (Stream<Path> files = Files.walk(Path.of("../docs"))) {
            pages = Stream.concat(
                            Stream.of(Path.of("../README.md"), Path.of("../CHANGELOG.md")),
                            files.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
        for (Path page : pages) {
            for (MatchResult link : Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]+))?\\)")
                    .matcher(Files.readString(page))
                    .results()
                    .toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(Files.readAllLines(target))
                            .as("a link in %s", page)
                            .filteredOn(line -> line.startsWith("#"))
                            .map(heading -> heading.replaceFirst("#+ ", "")
                                    .toLowerCase(Locale.ROOT)
                                    .replaceAll("[^\\w -]", "")
                                    .replace(' ', '-'))
                            .contains(link.group(2));
                }
            }
        }
        assertThat(Files.readString(pages.get(0)))
                .contains(pages.stream()
                        .skip(1)
                        .map(page -> "(" + Path.of("..").relativize(page) + ")")
                        .toList());
    }
}
