package io.podledger.aggregate.store.codec;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Failure;
import io.podledger.model.Records;
import io.podledger.model.Subtypes;
import io.podledger.model.amount.Amount;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stored value into bytes and back, by its declared type: a version, and then no names but those of enum
 * constants and the tags of an interface's records. With JSON, writing the store was most of an event's cost.
 */
public final class Codec {
    private static final int VERSION = 1;
    private static final int VERSION_BYTES = 1;

    private static final Form<String> TEXT = new Form<>(ByteWriter::text, ByteReader::text, "");
    private static final Form<Long> LONG = new Form<>(ByteWriter::signed, ByteReader::signed, 0L);
    private static final Form<Integer> INT =
            new Form<>((out, value) -> out.signed(value), in -> Math.toIntExact(in.signed()), 0);
    private static final Form<Boolean> BOOLEAN =
            new Form<>((out, value) -> out.unsigned(value ? 1 : 0), in -> in.unsigned() == 1, false);
    private static final Form<Double> DOUBLE = new Form<>(
            (out, value) -> out.unsigned(Double.doubleToLongBits(value)), in -> Double.longBitsToDouble(in.unsigned()));

    private static final Map<Type, Form<?>> SIMPLE = Map.ofEntries(
            Map.entry(String.class, TEXT),
            Map.entry(long.class, LONG),
            Map.entry(Long.class, LONG),
            Map.entry(int.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(boolean.class, BOOLEAN),
            Map.entry(double.class, DOUBLE),
            Map.entry(Double.class, DOUBLE),
            Map.entry(Encoded.class, new Form<Encoded>((out, value) -> out.raw(value.bytes(), VERSION_BYTES), in -> {
                throw new IllegalArgumentException("read the value that it stands for");
            })),
            Map.entry(Instant.class, new Form<>(Codec::writeInstant, Codec::readInstant)),
            Map.entry(BigDecimal.class, new Form<>(Codec::writeDecimal, Codec::readDecimal)),
            Map.entry(Amount.class, new Form<>(Codec::writeAmount, Codec::readAmount, Amount.NONE)));

    private static final ClassValue<Form<Object>> FORMS = new ClassValue<>() {
        @Override
        protected Form<Object> computeValue(Class<?> type) {
            if (SIMPLE.containsKey(type)) {
                return requireNonNull(SIMPLE.get(type)).untyped();
            } else if (type.isRecord()) {
                return RecordForm.of(type);
            } else if (type.isEnum()) {
                Map<String, Object> byName = Stream.of(type.getEnumConstants())
                        .collect(Collectors.toMap(value -> ((Enum<?>) value).name(), value -> value));
                return new Form<>(
                        (out, value) -> out.text(((Enum<?>) value).name()), in -> known(byName.get(in.text())));
            } else if (!Subtypes.of(type).isEmpty()) {
                return casesOf(type);
            }
            throw new IllegalArgumentException(type + " cannot be stored");
        }
    };

    private static final ThreadLocal<ByteWriter> WRITERS = ThreadLocal.withInitial(ByteWriter::new);

    private Codec() {}

    public static byte[] encode(Object value, Class<?> declared) {
        ByteWriter out = WRITERS.get().emptied();
        out.unsigned(VERSION);
        FORMS.get(declared).writer().accept(out, value);
        return out.toBytes();
    }

    /** Throws a Failure for what a newer release wrote. */
    public static <T> T decode(byte[] bytes, Class<T> declared) {
        var in = new ByteReader(bytes);
        if (in.unsigned() != VERSION) {
            throw fromNewerRelease();
        }
        return declared == Encoded.class
                ? declared.cast(new Encoded(bytes))
                : declared.cast(FORMS.get(declared).reader().apply(in));
    }

    static Failure fromNewerRelease() {
        return Failure.unavailable("the state was written by a newer podledger: upgrade this one");
    }

    static Form<Object> formOf(Type type) {
        if (!(type instanceof ParameterizedType generic)) {
            return FORMS.get((Class<?>) type);
        }
        Type[] arguments = generic.getActualTypeArguments();
        if (generic.getRawType() == List.class) {
            return listOf(formOf(arguments[0])).untyped();
        } else if (generic.getRawType() == Map.class) {
            return mapOf(formOf(arguments[0]), formOf(arguments[1])).untyped();
        }
        throw new IllegalArgumentException(type + " cannot be stored");
    }

    private static Form<Object> casesOf(Class<?> type) {
        Map<Class<?>, String> tags = Subtypes.of(type).stream()
                .collect(Collectors.toMap(
                        one -> one, one -> Records.layoutOf(one).tag()));
        if (tags.containsValue("") || Set.copyOf(tags.values()).size() < tags.size()) {
            throw new IllegalArgumentException("each record of " + type + " needs a @Stored tag of its own: " + tags);
        }
        Map<String, Form<Object>> byTag = tags.keySet().stream().collect(Collectors.toMap(tags::get, FORMS::get));
        return new Form<>(
                (out, value) -> {
                    out.text(requireNonNull(tags.get(value.getClass())));
                    FORMS.get(value.getClass()).writer().accept(out, value);
                },
                in -> known(byTag.get(in.text())).reader().apply(in));
    }

    private static <T> T known(@Nullable T found) {
        if (found == null) {
            throw fromNewerRelease();
        }
        return found;
    }

    private static Form<List<Object>> listOf(Form<Object> item) {
        return new Form<>(
                (out, list) -> {
                    out.unsigned(list.size());
                    list.forEach(value -> item.writer().accept(out, value));
                },
                in -> {
                    var items = new Object[in.count()];
                    Arrays.setAll(items, i -> item.reader().apply(in));
                    return List.of(items);
                },
                List.of());
    }

    /** It keeps the order, so that a fold goes the same way after a restart. */
    private static Form<Map<Object, Object>> mapOf(Form<Object> key, Form<Object> value) {
        return new Form<>(
                (out, map) -> {
                    out.unsigned(map.size());
                    map.forEach((name, item) -> {
                        key.writer().accept(out, name);
                        value.writer().accept(out, item);
                    });
                },
                in -> {
                    var map = new LinkedHashMap<Object, Object>();
                    for (int left = in.count(); left > 0; left--) {
                        map.put(key.reader().apply(in), value.reader().apply(in));
                    }
                    return map;
                },
                Map.of());
    }

    private static void writeInstant(ByteWriter out, Instant time) {
        out.signed(time.getEpochSecond());
        out.unsigned(time.getNano() / 1_000_000 + 1000L * (time.getNano() % 1_000_000));
    }

    private static Instant readInstant(ByteReader in) {
        long seconds = in.signed();
        long fraction = in.unsigned();
        return Instant.ofEpochSecond(seconds, fraction % 1000 * 1_000_000 + fraction / 1000);
    }

    private static void writeDecimal(ByteWriter out, BigDecimal value) {
        boolean fits = value.precision() <= 18;
        out.signed(2L * value.scale() + (fits ? 0 : 1));
        if (fits) {
            out.signed(value.scaleByPowerOfTen(value.scale()).longValue());
        } else {
            out.text(value.unscaledValue().toString());
        }
    }

    private static BigDecimal readDecimal(ByteReader in) {
        long head = in.signed();
        int scale = Math.toIntExact(head >> 1);
        return (head & 1) == 0
                ? BigDecimal.valueOf(in.signed(), scale)
                : new BigDecimal(new BigInteger(in.text()), scale);
    }

    /** The count is negative where the values are text, because one of them is too large for a long. */
    private static void writeAmount(ByteWriter out, Amount amount) {
        out.signed(amount.fitsLongs() ? amount.size() : -amount.size());
        for (int i = 0; i < amount.size(); i++) {
            out.text(amount.keyAt(i));
            if (amount.fitsLongs()) {
                out.signed(amount.longAt(i));
            } else {
                out.text(amount.get(amount.keyAt(i)).toString());
            }
        }
    }

    private static Amount readAmount(ByteReader in) {
        int size = Math.toIntExact(in.signed());
        if (size < 0) {
            var large = new HashMap<String, BigInteger>();
            IntStream.range(0, -size).forEach(i -> large.put(in.text(), new BigInteger(in.text())));
            return Amount.of(large);
        }
        var keys = new String[size];
        var values = new long[size];
        for (int i = 0; i < size; i++) {
            keys[i] = in.text();
            values[i] = in.signed();
        }
        return Amount.ofSorted(keys, values);
    }
}
