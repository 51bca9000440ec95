package io.podledger.model.amount;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.ProblemException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Arithmetic on sampled figures, which stop where published figures do. */
public final class Sums {
    private static final long CAP = Amount.CAP.longValue();
    private static final long NANOS_PER_MILLI = 1_000_000;

    private Sums() {}

    public static long bounded(BigInteger value) {
        return value.min(Amount.CAP).max(Amount.CAP.negate()).longValue();
    }

    public static long plus(long one, long other) {
        return Math.min(CAP, one + other);
    }

    /** Absent only if both are. */
    public static @Nullable Long plusKnown(@Nullable Long one, @Nullable Long other) {
        return one == null ? other : Long.valueOf(plus(one, requireNonNullElse(other, 0L)));
    }

    /** Rounded up, as Kubernetes does. */
    public static long millicores(long nanocores) {
        return (nanocores + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI;
    }

    public static void require(@Nullable Long value, String field) {
        if (value != null && (value < 0 || value > CAP)) {
            throw new ProblemException(field, "is out of range");
        }
    }
}
