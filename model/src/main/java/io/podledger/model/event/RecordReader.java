package io.podledger.model.event;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.deser.ResolvableDeserializer;
import com.fasterxml.jackson.databind.module.SimpleDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.podledger.model.Json;
import io.podledger.model.Records;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a plain record as {@link Json#MAPPER} would, with less work and less garbage.
 */
final class RecordReader extends JsonDeserializer<Object> implements ResolvableDeserializer {
    private static final Object REQUIRED = new Object();

    private interface Reader {
        @Nullable
        Object read(JsonParser json, DeserializationContext context) throws IOException;

        default Object require(JsonParser json, DeserializationContext context) throws IOException {
            Object value = json.hasToken(JsonToken.VALUE_NULL) ? null : read(json, context);
            if (value == null) {
                throw JsonMappingException.from(json, "null");
            }
            return value;
        }
    }

    private final Class<?> type;
    private final RecordComponent[] components;
    private final String[] names;
    private final @Nullable Object[] absent;
    private final List<Reader> readers = new ArrayList<>();
    private final MethodHandle constructor;

    private RecordReader(Class<?> type) {
        this.type = type;
        components = type.getRecordComponents();
        names = Stream.of(components)
                .map(component -> component.getName().intern())
                .toArray(String[]::new);
        absent = new Object[components.length];
        for (int i = 0; i < absent.length; i++) {
            absent[i] = absent(components[i]);
        }
        constructor = Records.constructor(type);
    }

    /** For the readers of events and samples, whose records have no names of their own for their fields. */
    static com.fasterxml.jackson.databind.Module module() {
        var module = new SimpleModule("records");
        module.setDeserializers(new SimpleDeserializers() {
            @Override
            public @Nullable JsonDeserializer<?> findBeanDeserializer(
                    JavaType type, DeserializationConfig config, BeanDescription unused) {
                Class<?> raw = type.getRawClass();
                boolean hasCreator = Stream.of(raw.getDeclaredMethods())
                        .anyMatch(method -> method.isAnnotationPresent(JsonCreator.class));
                return raw.isRecord() && !hasCreator ? new RecordReader(raw) : null;
            }
        });
        return module;
    }

    private static @Nullable Object absent(RecordComponent component) {
        return Records.isNullable(component)
                ? null
                : Map.<Class<?>, Object>of(boolean.class, false, List.class, List.of(), Map.class, Map.of())
                        .getOrDefault(component.getType(), REQUIRED);
    }

    @Override
    public void resolve(DeserializationContext context) throws JsonMappingException {
        for (RecordComponent component : components) {
            readers.add(readerOf(context.constructType(component.getGenericType()), context));
        }
    }

    @Override
    public boolean isCachable() {
        return true;
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        // Where there is a type, the object has been entered to read it.
        if (!json.isExpectedStartObjectToken()
                && !json.hasToken(JsonToken.FIELD_NAME)
                && !json.hasToken(JsonToken.END_OBJECT)) {
            return context.handleUnexpectedToken(type, json);
        }
        @Nullable Object[] values = absent.clone();
        String name = json.hasToken(JsonToken.START_OBJECT)
                ? json.nextFieldName()
                : json.hasToken(JsonToken.FIELD_NAME) ? json.currentName() : null;
        for (int next = 0; name != null; name = json.nextFieldName()) {
            json.nextToken();
            int index = indexOf(name, next);
            if (index < 0) {
                json.skipChildren();
                continue;
            }
            try {
                Object value = json.hasToken(JsonToken.VALUE_NULL)
                        ? null
                        : readers.get(index).read(json, context);
                values[index] = value == null ? absent[index] : value;
            } catch (JsonMappingException | InputCoercionException | RuntimeException e) {
                throw JsonMappingException.wrapWithPath(e, type, name);
            }
            next = index + 1;
        }
        return build(values, json);
    }

    /** Fields mostly come in the order of the components. */
    private int indexOf(String name, int expected) {
        for (int i = expected; i < expected + names.length; i++) {
            int index = i < names.length ? i : i - names.length;
            if (names[index].equals(name)) {
                return index;
            }
        }
        return -1;
    }

    private static Reader readerOf(JavaType type, DeserializationContext setUp) throws JsonMappingException {
        if (type.hasRawClass(List.class)) {
            return listOf(readerOf(type.getContentType(), setUp));
        } else if (type.hasRawClass(Map.class)) {
            return mapOf(setUp.findKeyDeserializer(type.getKeyType(), null), readerOf(type.getContentType(), setUp));
        }
        JsonDeserializer<Object> usual = setUp.findRootValueDeserializer(type);
        if (type.hasRawClass(String.class)) {
            return (json, context) ->
                    json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : usual.deserialize(json, context);
        }
        return usual::deserialize;
    }

    private static Reader listOf(Reader item) {
        return (json, context) -> {
            if (!json.isExpectedStartArrayToken()) {
                return context.handleUnexpectedToken(List.class, json);
            }
            var items = new ArrayList<>(2);
            while (json.nextToken() != JsonToken.END_ARRAY) {
                try {
                    items.add(item.require(json, context));
                } catch (JsonMappingException e) {
                    throw JsonMappingException.wrapWithPath(e, List.class, items.size());
                }
            }
            return List.copyOf(items);
        };
    }

    private static Reader mapOf(KeyDeserializer key, Reader value) {
        return (json, context) -> {
            if (!json.isExpectedStartObjectToken()) {
                return context.handleUnexpectedToken(Map.class, json);
            }
            var entries = new ArrayList<Map.Entry<?, ?>>();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                try {
                    entries.add(Map.entry(key.deserializeKey(name, context), value.require(json, context)));
                } catch (JsonMappingException e) {
                    throw JsonMappingException.wrapWithPath(e, Map.class, name);
                }
            }
            try {
                return Map.<Object, Object>ofEntries(entries.toArray(new Map.Entry<?, ?>[0]));
            } catch (IllegalArgumentException e) {
                throw JsonMappingException.from(json, "a key is repeated");
            }
        };
    }

    @SuppressWarnings("ReferenceEquality") // REQUIRED is a mark, and no value.
    private Object build(@Nullable Object[] values, JsonParser json) throws JsonMappingException {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == REQUIRED) {
                throw JsonMappingException.wrapWithPath(JsonMappingException.from(json, "missing"), type, names[i]);
            }
        }
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw JsonMappingException.from(json, "refused", e);
        }
    }
}
