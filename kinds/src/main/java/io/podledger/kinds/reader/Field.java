package io.podledger.kinds.reader;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Instants;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.Recent;
import io.podledger.model.amount.Quantity;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in an object's JSON. A missing or null field reads as absent; one of the wrong type throws a
 * ProblemException that names the place and never quotes the value.
 */
public final class Field {
    private static final int MAX_TEXT = 512;

    /** Ingest keeps the facts of every object, and most of their text is the same as their neighbours'. */
    private static final Recent<String, String> SHARED = new Recent<>(16_384, text -> text);

    /** An object, and the names that the reader has asked it for. */
    record Visit(Field holder, Set<String> asked) {}

    private record Notes(
            JsonNode object,
            Messages messages,
            List<Problem> passedOver,
            @Nullable Map<String, Visit> visits) {}

    private final JsonNode node;
    private final @Nullable Field parent;
    private final String step;
    private final Notes notes;

    private Field(JsonNode node, @Nullable Field parent, String step, Notes notes) {
        this.node = node;
        this.parent = parent;
        this.step = step;
        this.notes = notes;
    }

    public static Field root(JsonNode object) {
        return root(object, Messages.SUMMARY);
    }

    public static Field root(JsonNode object, Messages messages) {
        return new Field(object, null, "", new Notes(object, messages, new ArrayList<>(), null));
    }

    /** It remembers what is asked for, so that what is not can be found. */
    public static Field watched(JsonNode object) {
        return new Field(
                object, null, "", new Notes(object, Messages.SUMMARY, new ArrayList<>(), new LinkedHashMap<>()));
    }

    Collection<Visit> visits() {
        return requireNonNull(notes.visits).values();
    }

    /** These belong here, though nothing comes of them. */
    public void passOver(String... names) {
        Stream.of(names).forEach(this::get);
    }

    public Field get(String name) {
        expect(node.isObject(), "an object");
        if (notes.visits != null && node.isObject()) {
            notes.visits
                    .computeIfAbsent(path(), place -> new Visit(this, new HashSet<>()))
                    .asked
                    .add(name);
        }
        return new Field(node.path(name), this, name, notes);
    }

    /** By a JSON Pointer. */
    public Field at(String pointer) {
        Field field = this;
        for (JsonPointer step = JsonPointer.compile(pointer); !step.matches(); step = step.tail()) {
            int index = step.getMatchingIndex();
            field = field.node.isArray() && index >= 0
                    ? new Field(field.node.path(index), field, "[" + index + "]", notes)
                    : field.get(step.getMatchingProperty());
        }
        return field;
    }

    /** In the same place, with another value. */
    public Field with(JsonNode other) {
        return new Field(other, parent, step, notes);
    }

    public boolean isPresent() {
        return !node.isMissingNode() && !node.isNull();
    }

    public Field require() {
        if (!isPresent()) {
            throw problem("is missing");
        }
        return this;
    }

    public JsonNode json() {
        return node;
    }

    /** Numbers and booleans pass as text: YAML makes them of what people type without quotes. */
    public String text(String ifAbsent) {
        expect(node.isValueNode(), "a string");
        String text = isPresent() ? node.asText() : "";
        return text.isEmpty() ? ifAbsent : text;
    }

    /** Text that becomes a fact, so its length is bounded. Empty counts as absent. */
    @Nullable
    public String text() {
        String text = text("");
        expect(text.length() <= MAX_TEXT, "at most " + MAX_TEXT + " characters");
        return text.isEmpty() ? null : SHARED.get(text);
    }

    /** What may be published of a message. No other free text becomes a fact. */
    @Nullable
    public String message() {
        return text("").isBlank() ? null : notes.messages.of(text(""), notes.object);
    }

    /** A reason is one word. Anything else in its place is free text, and counts as absent. */
    @Nullable
    public String reason() {
        return text("").matches("[A-Za-z]{1,64}") ? text() : null;
    }

    public String fact(String ifAbsent) {
        return requireNonNullElse(text(), ifAbsent);
    }

    @Nullable
    public Long integer() {
        expect(node.canConvertToExactIntegral() && node.canConvertToLong(), "an integer");
        return isPresent() ? node.longValue() : null;
    }

    public long integer(long ifAbsent) {
        return requireNonNullElse(integer(), ifAbsent);
    }

    public long count(long ifAbsent) {
        long count = integer(ifAbsent);
        expect(count >= 0 && count <= Integer.MAX_VALUE, "a count from 0 to " + Integer.MAX_VALUE);
        return count;
    }

    public boolean isTrue() {
        expect(node.isBoolean(), "true or false");
        return node.booleanValue();
    }

    @Nullable
    public Instant time() {
        String text = text();
        if (text == null) {
            return null;
        }
        try {
            OffsetDateTime time = Instants.parse(text).atOffset(ZoneOffset.UTC);
            expect(time.getYear() >= 0 && time.getYear() < 9999, "an RFC 3339 time");
            // Go writes an unset time as the year 1.
            return time.getYear() < 1970 ? null : time.toInstant();
        } catch (DateTimeException e) {
            throw problem("expected an RFC 3339 time");
        }
    }

    public Quantity quantity() {
        try {
            return Quantity.parse(text("0"));
        } catch (IllegalArgumentException e) {
            throw problem(String.valueOf(e.getMessage()));
        }
    }

    public List<Field> items() {
        expect(node.isArray(), "a list");
        return IntStream.range(0, node.size())
                .mapToObj(i -> new Field(node.get(i), this, "[" + i + "]", notes))
                .toList();
    }

    public <T> List<T> list(Function<Field, T> read) {
        return items().stream().map(read).toList();
    }

    public <T> Map<String, T> map(Predicate<String> wanted, Function<Field, T> read) {
        expect(node.isObject(), "an object");
        var values = new TreeMap<String, T>();
        node.fieldNames().forEachRemaining(name -> {
            if (wanted.test(name)) {
                values.put(name, read.apply(get(name)));
            }
        });
        return values.isEmpty() ? Map.of() : Map.copyOf(values);
    }

    public Map<String, String> strings(Predicate<String> wanted) {
        return map(wanted, value -> value.fact(""));
    }

    public Map<String, Quantity> quantities() {
        return map(name -> true, Field::quantity);
    }

    public <T> @Nullable T ifPresent(Function<Field, T> read) {
        return isPresent() ? read.apply(this) : null;
    }

    /** Reads a part that the rest of the object can do without. A problem in it flags the object. */
    public <T> @Nullable T attempt(Function<Field, T> read) {
        try {
            return read.apply(this);
        } catch (ProblemException e) {
            notes.passedOver.add(e.problem());
            return null;
        }
    }

    @Nullable
    public Problem firstPassedOver() {
        return notes.passedOver.isEmpty() ? null : notes.passedOver.get(0);
    }

    public ProblemException problem(String reason) {
        return new ProblemException(path(), reason);
    }

    private void expect(boolean satisfied, String what) {
        if (!satisfied && isPresent()) {
            throw problem("expected " + what);
        }
    }

    public String path() {
        String above = parent == null ? "" : parent.path();
        return above.isEmpty() || step.startsWith("[") ? above + step : above + "." + step;
    }

    /** Refuses any other field. */
    public Field only(String... fields) {
        map(name -> !List.of(fields).contains(name), stray -> {
            throw stray.problem("there is no such field; there are " + String.join(", ", fields));
        });
        return this;
    }

    public List<Field> atMost(int most) {
        if (node.size() > most) {
            throw problem("may have at most " + most + " entries");
        }
        return items();
    }

    /** Text of that form. {@code what} describes it to whoever must correct it. */
    public String matching(String pattern, String what) {
        String text = fact("");
        if (!text.matches(pattern)) {
            throw problem((isPresent() ? "expected " : "is missing: give ") + what);
        }
        return text;
    }
}
