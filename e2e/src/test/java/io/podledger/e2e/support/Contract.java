package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Holds real records and answers to the documents in docs/contract. */
public final class Contract {
    public static final JsonNode OPEN_API = load("openapi.yaml");
    public static final JsonNode ASYNC_API = load("asyncapi.yaml");

    private static final JsonNode SCHEMAS = load("schemas.yaml");
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            builder -> builder.schemaRegistryConfig(
                    SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));
    private static final Map<String, Schema> COMPILED = new ConcurrentHashMap<>();

    private Contract() {}

    public static void checkAnswer(String method, String url, JsonNode answer) {
        String path = url.replaceFirst("\\?.*", "");
        JsonNode operation = OPEN_API.get("paths")
                .propertyStream()
                .filter(route -> path.matches(route.getKey().replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow()
                .getValue()
                .get(method);
        check(
                operation
                        .at("/responses/200/content/application~1json/schema/$ref")
                        .asText(),
                answer);
    }

    /** The other commands print what a route gives. */
    static void checkCommand(String arguments, JsonNode answer) {
        String schema = switch (arguments.split(" ", 2)[0]) {
            case "size" -> "Sizes";
            case "verify" -> "Verification";
            case "rebuild" -> "Rebuilt";
            case "topics" -> answer.has("usable") ? "KafkaFindings" : "KafkaNeeds";
            case "import" -> "Imported";
            case "report" -> "Report";
            case "statement" -> answer.has("unchanged") ? "Adjustments" : "Statement";
            case "budgets" -> "Budgets";
            case "status" -> "Status";
            case "changes" -> "Changes";
            case "why" -> "Explanation";
            case "export" ->
                answer.has("archive")
                        ? "ExportedFile"
                        : answer.has("filesWritten") ? "ExportedParquet" : "ExportedChain";
            case "replay" ->
                answer.has("verified") ? "Verification" : answer.has("total") ? "ReplayedReport" : "ReplayedInstant";
            default -> null;
        };
        if (schema != null) {
            check("#/$defs/" + schema, answer);
        }
    }

    /** Streams' own topics are no part of the contract. */
    public static void checkRecord(String topic, String value) {
        JsonNode channel = ASYNC_API.get("channels").path(topic.substring(topic.lastIndexOf('.') + 1));
        if (value != null && channel.isObject()) {
            JsonNode record = Json.read(value.getBytes(UTF_8), JsonNode.class);
            JsonNode messages = channel.get("messages");
            JsonNode message = record.has("historyDays")
                    ? messages.get("InstallationSettings")
                    : messages.has("ControlRecord") && !record.has("amount")
                            ? messages.get("ControlRecord")
                            : messages.elements().next();
            check(message.at("/payload/$ref").asText(), record);
        }
    }

    public static void check(String reference, JsonNode value) {
        JsonNode root = SCHEMAS.<ObjectNode>deepCopy().put("$ref", reference.substring(reference.indexOf('#')));
        assertThat(COMPILED.computeIfAbsent(reference, unused -> REGISTRY.getSchema(root))
                        .validate(value))
                .as("%s: %s", reference, value)
                .isEmpty();
        checkDocumented(root, value, reference);
    }

    // The schemas are open, so that clients tolerate new fields; but each field that is sent must be in them.
    private static void checkDocumented(JsonNode schema, JsonNode value, String where) {
        List<JsonNode> parts = parts(schema).toList();
        if (value.isArray()) {
            parts.stream()
                    .filter(part -> part.has("items"))
                    .forEach(part -> value.forEach(item -> checkDocumented(part.get("items"), item, where)));
        }
        for (var field : value.properties()) {
            JsonNode described = parts.stream()
                    .map(part -> part.path("properties").has(field.getKey())
                            ? part.get("properties").get(field.getKey())
                            : part.get("additionalProperties"))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(where + " does not document " + field.getKey()));
            if (described.isObject()) {
                checkDocumented(described, field.getValue(), where + "/" + field.getKey());
            }
        }
    }

    private static Stream<JsonNode> parts(JsonNode schema) {
        Stream<JsonNode> referred = schema.has("$ref")
                ? Stream.of(SCHEMAS.at(schema.get("$ref").asText().substring(1)))
                : Stream.empty();
        return Stream.concat(
                Stream.of(schema),
                Stream.concat(
                                referred,
                                Stream.of("allOf", "oneOf")
                                        .flatMap(word -> schema.path(word).valueStream()))
                        .flatMap(Contract::parts));
    }

    private static JsonNode load(String name) {
        try {
            return new YAMLMapper().readTree(Path.of("../docs/contract", name).toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
