package io.podledger.model.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectReader;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.ProblemException;
import io.podledger.model.Versioned;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decodes records from a topic that anyone may have written to. */
public final class EventCodec {
    private static final Instant LAST = Instant.parse("9000-01-01T00:00:00Z");
    private static final ObjectReader READER = Json.MAPPER
            .copy()
            .registerModule(RecordReader.module())
            .reader()
            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final ObjectReader EVENTS = READER.forType(Event.class);

    private static final ObjectReader SAMPLES = READER.forType(Sampling.class);
    private static final ClassValue<ObjectReader> PLAIN = new ClassValue<>() {
        @Override
        protected ObjectReader computeValue(Class<?> type) {
            return READER.forType(type);
        }
    };

    private static final byte[] BEFORE_TYPE = "{\"type\":\"".getBytes(UTF_8);
    private static final byte[] AFTER_TYPE = "\",\"schema\":1,".getBytes(UTF_8);

    private EventCodec() {}

    /**
     * Throws ProblemException for a record that cannot be read, and Failure for one from a newer podledger: skipping
     * that would leave wrong totals for good.
     */
    public static Event decode(byte @Nullable [] bytes) {
        Event event = decode(bytes, EVENTS, Event.class);
        requireSane(event.cluster(), event.observedAt(), "observedAt");
        return event;
    }

    public static Sampling decodeSampling(byte @Nullable [] bytes) {
        Sampling record = decode(bytes, SAMPLES, Sampling.class);
        requireSane(record.cluster(), record.polledAt(), "polledAt");
        return record;
    }

    /** For a record whose JSON is just its components. It is far quicker than {@link #decode(byte[], Class)}. */
    public static <T extends Versioned> T decodePlain(byte @Nullable [] bytes, Class<T> type) {
        return decode(bytes, PLAIN.get(type), type);
    }

    public static <T extends Versioned> T decode(byte @Nullable [] bytes, Class<T> type) {
        return decode(bytes, Json.MAPPER.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS), type);
    }

    private static void requireSane(String cluster, Instant time, String field) {
        Names.require(cluster, "cluster");
        if (time.isBefore(Instant.EPOCH) || time.isAfter(LAST)) {
            throw new ProblemException(field, "is out of range");
        }
    }

    private static <T> T decode(byte @Nullable [] bytes, ObjectReader reader, Class<T> type) {
        if (bytes == null) {
            throw new ProblemException("", "the record has no value");
        }
        try {
            if (!beginsAsUsual(bytes) && !statesKnownSchema(bytes, type)) {
                throw new ProblemException("schema", "is missing or has the wrong type");
            }
            return type.cast(reader.readValue(bytes));
        } catch (JsonMappingException e) {
            // Jackson's messages quote the content.
            throw e.getCause() instanceof ProblemException problem
                    ? problem
                    : new ProblemException(path(e), "is missing or has the wrong type");
        } catch (IOException e) {
            throw new ProblemException("", "the value is not JSON");
        }
    }

    /** Nearly every record begins as ingest writes it, and then needs no second parser. */
    private static boolean beginsAsUsual(byte[] bytes) {
        int at = BEFORE_TYPE.length;
        while (at < bytes.length && bytes[at] >= 'a') {
            at++;
        }
        return hasAt(bytes, 0, BEFORE_TYPE) && hasAt(bytes, at, AFTER_TYPE);
    }

    private static boolean hasAt(byte[] bytes, int at, byte[] part) {
        return at + part.length <= bytes.length && Arrays.equals(bytes, at, at + part.length, part, 0, part.length);
    }

    private static boolean statesKnownSchema(byte[] bytes, Class<?> type) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(bytes)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new ProblemException("", "the value is not a JSON object");
            }
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.VALUE_NUMBER_INT && name.equals("schema")) {
                    NewerSchema.refuse(parser.getBigIntegerValue(), type);
                    return parser.getBigIntegerValue().signum() > 0;
                }
                parser.skipChildren();
            }
            return false;
        }
    }

    private static String path(JsonMappingException error) {
        String path = error.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining());
        return path.isEmpty() ? "type" : Names.coerce(path.substring(1));
    }
}
