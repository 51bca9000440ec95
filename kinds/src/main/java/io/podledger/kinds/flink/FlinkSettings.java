package io.podledger.kinds.flink;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podledger.kinds.reader.Field;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A {@code flinkConfiguration}, whose keys may be written with dots or nested. */
final class FlinkSettings {
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,18})\\s*(?:([kmgt])(?:b|[ie]bibytes)?|b|bytes)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern OVERRIDE = Pattern.compile(":\\s*['\"]?(\\d{1,9})");
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);

    private final Field conf;

    FlinkSettings(Field conf) {
        this.conf = conf;
    }

    /** The first of those keys that is set. */
    Optional<Field> find(String... keys) {
        return Stream.of(keys).flatMap(key -> find(conf, key)).findFirst();
    }

    boolean isTrue(String... keys) {
        return find(keys)
                .filter(value -> value.text("").strip().equalsIgnoreCase("true"))
                .isPresent();
    }

    Optional<Double> number(String... keys) {
        return find(keys).map(FlinkSettings::number);
    }

    /** Of the parallelisms that are set for single vertices of the job. */
    OptionalLong largestOverride() {
        return find("pipeline.jobvertex-parallelism-overrides").stream()
                .flatMap(list -> OVERRIDE.matcher(list.text("")).results())
                .mapToLong(one -> Long.parseLong(one.group(1)))
                .max();
    }

    static double number(Field value) {
        return value.quantity().value().doubleValue();
    }

    /** As Flink reads it, where 2048m is 2 GiB; or else as the operator does, for a Kubernetes quantity. Flink rounds it down. */
    static long mebibytes(Field value) {
        String text = value.text("").strip();
        Matcher size = SIZE.matcher(text);
        String quantity = size.matches()
                ? size.group(1) + (size.group(2) == null ? "" : size.group(2).toUpperCase(Locale.ROOT) + "i")
                : text.replace(" ", "")
                        .toUpperCase(Locale.ROOT)
                        .replaceFirst("B$", "")
                        .replaceFirst("I$", "i");
        return value.with(TextNode.valueOf(quantity))
                .quantity()
                .value()
                .divideToIntegralValue(MIB)
                .min(BigDecimal.valueOf(Integer.MAX_VALUE))
                .longValue();
    }

    private static Stream<Field> find(Field within, String key) {
        if (!within.json().isObject()) {
            return Stream.empty();
        } else if (within.get(key).isPresent() && within.get(key).json().isValueNode()) {
            return Stream.of(within.get(key));
        }
        return IntStream.range(0, key.length())
                .filter(dot -> key.charAt(dot) == '.')
                .boxed()
                .flatMap(dot -> find(within.get(key.substring(0, dot)), key.substring(dot + 1)));
    }
}
