package io.podledger.history.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Recent;
import io.podledger.model.amount.Amount;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How values stand in the tables. Times are milliseconds, and days count from 1970 in UTC. */
public final class Columns {

    public static final long DAY = 86_400_000;

    /** An amount is its JSON: few differ, so the column is small, and sums of time by amount stay exact whatever its size. */
    private static final Recent<Amount, String> TEXTS = new Recent<>(4096, Columns::json);

    private static final Recent<String, Amount> AMOUNTS = new Recent<>(4096, text -> parse(text, Amount.class));

    private Columns() {}

    public static int dayOf(Instant time) {
        return (int) Math.floorDiv(time.toEpochMilli(), DAY);
    }

    public static String textOf(Amount amount) {
        return TEXTS.get(amount);
    }

    public static Amount amountOf(String text) {
        return AMOUNTS.get(text);
    }

    public static Span.Type typeOf(String text) {
        return Span.Type.valueOf(text.toUpperCase(Locale.ROOT));
    }

    public static AppRef applicationOf(String text) {
        String[] parts = text.split("/", -1);
        return AppRef.of(GroupKind.parse(parts[0]), parts[1]);
    }

    /** From the bottom up. */
    public static List<AppRef> parentsOf(@Nullable String text) {
        return text == null
                ? List.of()
                : Stream.of(text.split(" ", -1)).map(Columns::applicationOf).toList();
    }

    /** An application with the UID of its object, as the column of parents has each. */
    public static String textOf(Span.Parent owner) {
        return owner.application() + "/" + requireNonNullElse(owner.run(), "");
    }

    public static String json(Object value) {
        return new String(Json.write(value), UTF_8);
    }

    public static <T> T parse(String json, Class<T> type) {
        return Json.read(json.getBytes(UTF_8), type);
    }
}
