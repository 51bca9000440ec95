package io.podledger.model;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** RFC 3339 times. Nearly all are in UTC, and {@code java.time}'s general parser takes a fifth of an event's decoding. */
public final class Instants {
    private static final String SHAPE = "0000-00-00T00:00:00";

    private Instants() {}

    /** Throws DateTimeException. */
    public static Instant parse(String text) {
        int length = text.length();
        boolean usual = length == SHAPE.length() + 1 || length == SHAPE.length() + ".000Z".length();
        for (int i = 0; usual && i < length; i++) {
            char wanted =
                    i == length - 1 ? 'Z' : i < SHAPE.length() ? SHAPE.charAt(i) : i == SHAPE.length() ? '.' : '0';
            char found = text.charAt(i);
            usual = wanted == '0' ? found >= '0' && found <= '9' : found == wanted;
        }
        return usual
                ? LocalDateTime.of(
                                number(text, 0, 4),
                                number(text, 5, 7),
                                number(text, 8, 10),
                                number(text, 11, 13),
                                number(text, 14, 16),
                                number(text, 17, 19),
                                length > 20 ? number(text, 20, 23) * 1_000_000 : 0)
                        .toInstant(ZoneOffset.UTC)
                : OffsetDateTime.parse(text).toInstant();
    }

    /** As {@link Instant#toString}, whose formatter is slow too. */
    static String text(Instant time) {
        if (time.getNano() % 1_000_000 != 0 || time.getEpochSecond() < 0 || time.getEpochSecond() > Integer.MAX_VALUE) {
            return time.toString();
        }
        // This leaves out seconds that are zero.
        String text = LocalDateTime.ofInstant(time, ZoneOffset.UTC).toString();
        return text + (text.length() < SHAPE.length() ? ":00Z" : "Z");
    }

    private static int number(String text, int from, int to) {
        int number = 0;
        for (int i = from; i < to; i++) {
            number = 10 * number + text.charAt(i) - '0';
        }
        return number;
    }

    static com.fasterxml.jackson.databind.Module module() {
        // The records of one commit mostly bear the same few times.
        var texts = new Recent<Instant, String>(1024, Instants::text);
        return new com.fasterxml.jackson.databind.module.SimpleModule("instants")
                .addSerializer(Instant.class, new JsonSerializer<>() {
                    @Override
                    public void serialize(Instant time, JsonGenerator json, SerializerProvider unused)
                            throws IOException {
                        json.writeString(texts.get(time));
                    }
                })
                .addDeserializer(Instant.class, new JsonDeserializer<>() {
                    @Override
                    public Instant deserialize(JsonParser json, DeserializationContext context) throws IOException {
                        try {
                            // A year with a sign has more than four digits, and its milliseconds may not fit a long.
                            if (!json.getText().startsWith("+")
                                    && !json.getText().startsWith("-")) {
                                return parse(json.getText());
                            }
                        } catch (DateTimeException e) {
                            // Said below, without quoting it.
                        }
                        throw context.weirdStringException("", Instant.class, "not an RFC 3339 time");
                    }
                });
    }

    public static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    public static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    /** The midnight in UTC at or before a time. */
    public static Instant midnight(Instant time) {
        return time.truncatedTo(ChronoUnit.DAYS);
    }

    /** The first midnight in UTC after a time. */
    public static Instant nextMidnight(Instant time) {
        return midnight(time).plus(1, ChronoUnit.DAYS);
    }
}
