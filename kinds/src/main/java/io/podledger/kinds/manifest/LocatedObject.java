package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An object from a file, which knows the line of each of its fields. */
@SuppressWarnings("unchecked") // ObjectNode's own deepCopy is so.
final class LocatedObject extends ObjectNode {
    /** Where Spark's settings are, whose problems name them without a path. */
    private static final List<String> PREFIXES =
            List.of("", "spec.", "spec.template.", "spec.sparkConf.", "spec.template.sparkConf.");

    private final int line;
    private final IntSupplier currentLine;

    /** In the order of the fields. */
    private int[] lines = new int[4];

    private @Nullable String repeated;
    private int repeatedAt;

    /** Lines count from 1. Each field that is added gets the current one. */
    LocatedObject(IntSupplier currentLine) {
        super(JsonNodeFactory.instance);
        this.currentLine = currentLine;
        this.line = currentLine.getAsInt();
    }

    /** For a JSON parser's trees. */
    static JsonNodeFactory factory(IntSupplier currentLine) {
        return new JsonNodeFactory() {
            @Override
            public ObjectNode objectNode() {
                return new LocatedObject(currentLine);
            }
        };
    }

    @Override
    public @Nullable JsonNode replace(String name, JsonNode value) {
        return place(name, value, currentLine.getAsInt());
    }

    @Nullable
    JsonNode place(String name, JsonNode value, int at) {
        lines = size() < lines.length ? lines : Arrays.copyOf(lines, 2 * size());
        lines[size()] = at;
        if (has(name)) {
            repeated = name;
            repeatedAt = at;
        }
        return super.replace(name, value);
    }

    /** Says where a key is first given twice, of which only the last would count. */
    static Optional<String> repeatIn(JsonNode node) {
        return node instanceof LocatedObject placed && placed.repeated != null
                ? Optional.of("line " + placed.repeatedAt + ": " + Names.coerce(placed.repeated) + " is given twice")
                : node.valueStream().flatMap(child -> repeatIn(child).stream()).findFirst();
    }

    /** The line of a problem's field; or, if the object lacks it, of what should hold it. It is 0 where none is known. */
    static int lineOf(JsonNode object, String field) {
        return PREFIXES.stream()
                .map(prefix -> find(object, prefix + field, 0))
                .filter(Found::exact)
                .findFirst()
                .orElseGet(() -> find(object, field, 0))
                .line;
    }

    private record Found(int line, boolean exact) {}

    /** Names can have dots in them, so the path is matched against those that are there. */
    private static Found find(JsonNode node, String path, int reached) {
        int here = reached == 0 && node instanceof LocatedObject placed ? placed.line : reached;
        Matcher index = Pattern.compile("\\[(\\d{1,9})]\\.?").matcher(path);
        if (index.lookingAt()) {
            JsonNode item = node.path(Integer.parseInt(index.group(1)));
            return find(item, path.substring(index.end()), item instanceof LocatedObject placed ? placed.line : here);
        } else if (node instanceof LocatedObject placed) {
            int position = 0;
            for (var field : placed.properties()) {
                String name = field.getKey();
                int line = position < placed.lines.length && placed.lines[position] > 0 ? placed.lines[position] : here;
                if (path.equals(name)) {
                    return new Found(line, true);
                } else if (path.startsWith(name + ".") || path.startsWith(name + "[")) {
                    return find(field.getValue(), path.substring(name.length()).replaceFirst("^\\.", ""), line);
                }
                position++;
            }
        }
        return new Found(here, false);
    }
}
