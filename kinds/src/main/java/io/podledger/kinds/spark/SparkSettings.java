package io.podledger.kinds.spark;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.SparkConf;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Quantity;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spark's sizing settings, parsed as Spark parses them. A value that Spark would refuse throws ProblemException. */
final class SparkSettings {
    static final String MASTER = "spark.master";
    static final String DRIVER_MASTER = "spark.kubernetes.driver.master";

    private static final Pattern SIZE = Pattern.compile("(\\d{1,19})(?:([kmgtp])b?|(b))?");
    private static final int MIB_BITS = 20;

    /** A value, and the field of the manifest that it came from. */
    private record Setting(String value, String field) {
        ProblemException refuse(String why) {
            return new ProblemException(field, "\"" + value + "\" " + why);
        }
    }

    private final Map<String, Setting> settings = new TreeMap<>();

    /** The settings that are facts. Of those masters only the kind is kept, and only if the executors are not pods: an address may hold credentials. */
    static Map<String, String> read(Field conf, String... masters) {
        var facts = new HashMap<>(conf.strings(SparkConf::isSizing));
        for (String key : masters) {
            String master = conf.get(key).text("").strip();
            Stream.of("local", "spark://", "yarn").filter(master::startsWith).forEach(kind -> facts.put(key, kind));
        }
        return Map.copyOf(facts);
    }

    /** As on spark-submit's command line, the last value given wins. */
    void set(String key, @Nullable Object value, String field) {
        if (value != null) {
            settings.put(key, new Setting(value.toString().strip(), field));
        }
    }

    Set<String> keys() {
        return settings.keySet();
    }

    ProblemException refuse(String key, String why) {
        Setting setting = settings.get(key);
        return setting == null ? new ProblemException(key, why) : setting.refuse(why);
    }

    Optional<String> text(String key) {
        return Optional.ofNullable(settings.get(key)).map(Setting::value);
    }

    boolean isTrue(String key) {
        String value = text(key).orElse("false").toLowerCase(Locale.ROOT);
        if (!value.equals("true") && !value.equals("false")) {
            throw refuse(key, "is not true or false");
        }
        return value.equals("true");
    }

    Optional<Integer> integer(String key, int least) {
        return parsed(key, Integer::valueOf, value -> value >= least, "is not a whole number of at least " + least);
    }

    Optional<Double> factor(String key) {
        // Only the older, Kubernetes-wide factor may be zero.
        boolean mayBeZero = key.startsWith("spark.kubernetes.");
        return parsed(
                key, Double::valueOf, value -> value > 0 || (mayBeZero && value == 0), "is not a positive number");
    }

    Optional<Quantity> quantity(String key) {
        return parsed(key, Quantity::parse, value -> true, "is not a Kubernetes quantity, such as 500m or 2");
    }

    /** A size in whole MiB, which is also its unit when none is written. */
    Optional<Long> mebibytes(String key) {
        return size(key, MIB_BITS);
    }

    /** A size in whole MiB, which is in bytes when no unit is written. */
    Optional<Long> bytesAsMebibytes(String key) {
        return size(key, 0);
    }

    private Optional<Long> size(String key, int defaultBits) {
        return text(key).map(value -> {
            Matcher size = SIZE.matcher(value.toLowerCase(Locale.ROOT));
            if (!size.matches()) {
                throw refuse(key, "is not a Spark size: write a whole number and k, m, g or t, such as 1536m or 2g");
            }
            int unitBits = size.group(3) != null ? 0 : defaultBits;
            if (size.group(2) != null) {
                unitBits = 10 * ("kmgtp".indexOf(size.group(2)) + 1);
            }
            BigInteger bytes = new BigInteger(size.group(1)).shiftLeft(unitBits);
            if (bytes.bitLength() >= Long.SIZE) {
                throw refuse(key, "is too large");
            }
            return bytes.longValue() >> MIB_BITS;
        });
    }

    private <T> Optional<T> parsed(String key, Function<String, T> parse, Predicate<T> valid, String otherwise) {
        try {
            return text(key).map(parse).map(value -> {
                if (!valid.test(value)) {
                    throw refuse(key, otherwise);
                }
                return value;
            });
        } catch (IllegalArgumentException e) {
            throw refuse(key, otherwise);
        }
    }
}
