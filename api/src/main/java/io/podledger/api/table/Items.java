package io.podledger.api.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import io.podledger.model.Json;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** The rows of an answer that may be too many to hold. They stand last in it, and can be read, or written out, once. */
public final class Items {

    private static final String FIELD = "items";

    private Items() {}

    /** The rows may be trees, or anything else that has JSON. */
    public static ObjectNode streamed(ObjectNode head, Iterator<?> rows) {
        head.remove(FIELD);
        return head.putPOJO(FIELD, rows);
    }

    /** Reads an answer up to its rows, which are then read as they are asked for. */
    public static ObjectNode read(JsonParser json) throws IOException {
        ObjectNode head = Json.MAPPER.createObjectNode();
        json.nextToken();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.START_ARRAY && name.equals(FIELD)) {
                return streamed(
                        head,
                        json.nextToken() == JsonToken.END_ARRAY
                                ? Collections.emptyIterator()
                                : expand(Json.MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(json), List::of));
            }
            head.set(name, json.readValueAsTree());
        }
        return head;
    }

    /** For a writer that knows none of our records. */
    public static JsonNode asTrees(JsonNode answer) {
        return answer.path(FIELD).isPojo()
                ? streamed((ObjectNode) answer, of(answer).iterator())
                : answer;
    }

    /** Whether they stream or not. */
    public static Iterable<JsonNode> of(JsonNode answer) {
        return answer.path(FIELD) instanceof POJONode held && held.getPojo() instanceof Iterator<?> rows
                ? () -> expand(rows, row -> List.of(row instanceof JsonNode tree ? tree : Json.tree(row)))
                : answer.path(FIELD);
    }

    /** Each row gives any number of others. A stream's flatMap would read ahead. */
    static <T> Iterator<JsonNode> expand(Iterator<T> rows, Function<T, List<JsonNode>> parts) {
        return new Iterator<>() {
            private Iterator<JsonNode> current = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!current.hasNext() && rows.hasNext()) {
                    current = parts.apply(rows.next()).iterator();
                }
                return current.hasNext();
            }

            @Override
            public JsonNode next() {
                return (hasNext() ? current : Collections.<JsonNode>emptyIterator()).next();
            }
        };
    }
}
