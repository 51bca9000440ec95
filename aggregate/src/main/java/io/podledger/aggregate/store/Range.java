package io.podledger.aggregate.store;

import org.jspecify.annotations.Nullable;

/**
 * All the keys under a prefix.
 *
 * @param prefix ends with a slash
 */
public record Range<T>(String prefix, Class<T> type) {
    public Key<T> key(String rest) {
        return new Key<>(prefix + rest, type);
    }

    public Range<T> under(String segment) {
        return new Range<>(prefix + segment + "/", type);
    }

    /** The lowest key that could follow {@code after}, which is what a key has beyond the prefix. */
    public String start(@Nullable String after) {
        return after == null ? prefix : prefix + after + '\0';
    }

    /** Above every key of the range, and no key itself: '0' follows '/'. */
    public String end() {
        return prefix.substring(0, prefix.length() - 1) + '0';
    }
}
