package io.podledger.model.output;

import io.podledger.model.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a namespace's quotas and LimitRanges are holding back.
 *
 * @param applications how many
 * @param largest the first few, by the cpu that they want
 */
@Stored("applications largest")
public record Refused(long applications, List<Refusal> largest) {
    private static final int MOST_LISTED = 20;

    /** Null for none. */
    public static @Nullable Refused of(List<Refusal> all) {
        return all.isEmpty()
                ? null
                : new Refused(all.size(), all.stream().limit(MOST_LISTED).toList());
    }
}
