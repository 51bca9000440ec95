package io.podledger.ingest.kube;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses what the API server sends. */
final class ResponseParser {
    /** It stores what is nested deeper than Jackson reads by default, and one such object must not stop its kind. */
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private ResponseParser() {}

    /** Missing if the bytes are not JSON. */
    static JsonNode first(byte[] bytes) {
        try {
            return MAPPER.readTree(bytes);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    /** Passes on a list's items, and returns its metadata. That is missing if the bytes are not a whole list. */
    static JsonNode readList(byte[] bytes, Consumer<JsonNode> eachItem) {
        return readList(bytes, metadata -> {}, eachItem);
    }

    /** Also passes on the metadata as soon as it comes, which for a built-in kind is before the items. */
    static JsonNode readList(byte[] bytes, Consumer<JsonNode> onMetadata, Consumer<JsonNode> eachItem) {
        JsonNode metadata = MissingNode.getInstance();
        try (JsonParser json = MAPPER.createParser(bytes)) {
            json.nextToken();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        eachItem.accept(object(json, "metadata"));
                    }
                } else if (field.equals("metadata")) {
                    metadata = MAPPER.readTree(json);
                    onMetadata.accept(metadata);
                } else {
                    json.skipChildren();
                }
            }
            return metadata;
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    /** Without its managed fields, which can be half of it. */
    private static JsonNode object(JsonParser json, @Nullable String holder) throws IOException {
        ObjectNode object = MAPPER.createObjectNode();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.START_OBJECT && field.equals(holder)) {
                object.set(field, object(json, null));
            } else if (holder == null && field.equals("managedFields")) {
                json.skipChildren();
            } else {
                object.set(field, MAPPER.readTree(json));
            }
        }
        return object;
    }
}
