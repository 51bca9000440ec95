package io.podledger.aggregate.internal.commit;

import io.podledger.aggregate.store.codec.Codec;
import io.podledger.model.Failure;

/** Decodes entries that have been through Kafka, where others can write. */
public final class Entries {
    private Entries() {}

    /** Throws a Failure that names the entry. */
    public static <T> T decode(String key, byte[] value, Class<T> type) {
        try {
            return Codec.decode(value, type);
        } catch (Failure newer) {
            throw Failure.unavailable("the state's entry " + key
                    + " is a newer podledger's, or damaged: upgrade this one, or run `podledger rebuild`");
        } catch (RuntimeException damaged) {
            throw Failure.unavailable(
                    "the state's entry " + key + " is damaged: stop every serve, and run `podledger rebuild`");
        }
    }
}
