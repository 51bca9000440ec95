package io.podledger.model.amount;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;

/** Figures as people read them. */
public final class Units {
    private static final BigDecimal KIBI = BigDecimal.valueOf(1024);
    private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi");

    private Units() {}

    /** Cores exactly; bytes to one decimal of a binary unit. */
    public static String human(String key, BigInteger value) {
        var number = new BigDecimal(value);
        if (key.endsWith(".millicpu")) {
            return plain(number.movePointLeft(3));
        } else if (!isBytes(key)) {
            return value.toString();
        }
        int unit = 0;
        for (; number.abs().compareTo(KIBI) >= 0 && unit < BINARY.size() - 1; unit++) {
            number = number.divide(KIBI);
        }
        return plain(number.setScale(1, RoundingMode.HALF_UP)) + BINARY.get(unit);
    }

    /** A short name for a key: cpu, memory, limits.cpu, nvidia.com/gpu. */
    public static String name(String key) {
        return key.substring(key.startsWith("requests.") ? "requests.".length() : 0)
                .replace("millicpu", "cpu");
    }

    public static String age(Duration time) {
        long seconds = Math.max(0, time.toSeconds());
        if (seconds < 120) {
            return seconds + "s";
        }
        return seconds < 7200
                ? time.toMinutes() + "m"
                : time.toHours() < 48 ? time.toHours() + "h" : time.toDays() + "d";
    }

    public static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    public static boolean isBytes(String key) {
        return key.contains("/")
                ? key.endsWith(".storageclass.storage.k8s.io/requests.storage")
                : key.endsWith(".memory") || key.endsWith("storage") || key.contains(".hugepages-");
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
