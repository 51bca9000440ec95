package io.podledger.kinds.spi;

import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/** What Spark and YuniKorn call an application. */
@Stored("spark yunikorn")
public record Ids(@Nullable String spark, @Nullable String yunikorn) {
    public static final Ids NONE = new Ids(null, null);

    /**
     * These ids, from a defining object, set right by its pods. Admission may have given the pods a YuniKorn id that
     * the object does not show; but the pods last seen may be those of an earlier attempt.
     */
    public Ids with(Ids pods) {
        String sparkId = spark == null ? pods.spark : spark;
        if (pods.yunikorn == null) {
            return new Ids(sparkId, yunikorn);
        }
        return new Ids(sparkId, pods.yunikorn.equals(pods.spark) ? sparkId : pods.yunikorn);
    }
}
