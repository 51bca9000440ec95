package io.podledger.kinds.spi;

import io.podledger.model.Stored;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What Spark and YuniKorn call an application.
 *
 * @param sparkName what spark-submit was given as its name, in the form of a label
 */
@Stored("spark yunikorn sparkName")
public record Ids(
        @Nullable String spark,
        @Nullable String yunikorn,
        @Nullable String sparkName) {
    public static final Ids NONE = new Ids(null, null);

    public Ids(@Nullable String spark, @Nullable String yunikorn) {
        this(spark, yunikorn, null);
    }

    public Ids named(@Nullable String name) {
        return new Ids(spark, yunikorn, name);
    }

    /** The label that Spark makes of an application's name. */
    public static String labelOf(String name) {
        String plain = name.strip().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return plain.substring(0, Math.min(63, plain.length())).replaceAll("^-|-$", "");
    }

    /**
     * These ids, from a defining object, set right by its pods. Admission may have given the pods a YuniKorn id that
     * the object does not show; but the pods last seen may be those of an earlier attempt.
     */
    public Ids with(Ids pods) {
        String sparkId = spark == null ? pods.spark : spark;
        if (pods.yunikorn == null) {
            return new Ids(sparkId, yunikorn, sparkName);
        }
        return new Ids(sparkId, pods.yunikorn.equals(pods.spark) ? sparkId : pods.yunikorn, sparkName);
    }
}
