package io.podledger.kinds.manifest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.podledger.model.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads JSON documents, whose objects know their lines. */
final class JsonTrees {
    private final BoundedText text;
    private final JsonParser parser;
    private final ObjectReader trees;
    private final Documents documents;

    private JsonTrees(BoundedText text, JsonParser unbounded, Documents documents) {
        this.text = text;
        this.parser = new JsonParserDelegate(unbounded) {
            @Override
            public @Nullable JsonToken nextToken() throws IOException {
                JsonToken token = super.nextToken();
                if (token != null && !token.isStructEnd()) {
                    text.countValue();
                }
                return token;
            }
        };
        this.trees = Json.MAPPER.reader(LocatedObject.factory(this::line));
        this.documents = documents;
    }

    static void read(BoundedText text, Documents documents) throws IOException {
        try (JsonParser parser = Json.MAPPER
                .reader()
                .withFeatures(
                        JsonReadFeature.ALLOW_JAVA_COMMENTS,
                        JsonReadFeature.ALLOW_YAML_COMMENTS,
                        JsonReadFeature.ALLOW_TRAILING_COMMA)
                .createParser(text)) {
            var json = new JsonTrees(text, parser, documents);
            while (parser.nextToken() != null) {
                text.beginObject();
                int start = json.line();
                documents.document(json.document(start), start);
            }
        }
    }

    private JsonNode document(int start) throws IOException {
        if (parser.isExpectedStartArrayToken()) {
            return items(MissingNode.getInstance(), start);
        } else if (!parser.isExpectedStartObjectToken()) {
            return trees.readTree(parser);
        }
        var document = new LocatedObject(this::line);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            int at = line();
            boolean isList = parser.nextToken() == JsonToken.START_ARRAY && name.equals("items");
            document.place(name, isList ? items(document, start) : trees.readTree(parser), at);
        }
        return document;
    }

    /** Returns those that were not taken. */
    private ArrayNode items(JsonNode list, int start) throws IOException {
        documents.beginItems();
        ArrayNode left = JsonNodeFactory.instance.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            JsonNode item = trees.readTree(parser);
            if (!left.isEmpty() || !documents.takeItem(list, item, start)) {
                left.add(item);
            } else {
                text.beginObject();
            }
        }
        return left;
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
