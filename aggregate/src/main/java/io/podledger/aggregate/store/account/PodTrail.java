package io.podledger.aggregate.store.account;

import io.podledger.model.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events behind one pod's figures. Only a replay keeps it.
 *
 * @param teamFrom where each of its teams came from, in order
 */
@Stored("offsets teamFrom")
public record PodTrail(List<Long> offsets, List<String> teamFrom) {
    public static final PodTrail NONE = new PodTrail(List.of(), List.of());

    public PodTrail with(long offset, @Nullable String source) {
        return new PodTrail(
                Stream.concat(offsets.stream(), Stream.of(offset)).distinct().toList(),
                Stream.concat(teamFrom.stream(), Stream.ofNullable(source))
                        .distinct()
                        .toList());
    }
}
