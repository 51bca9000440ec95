package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far an answer can be trusted.
 *
 * @param asOf it reflects every change observed up to this time
 * @param stale the figures are the last that were known, and may no longer hold
 * @param staleKinds the kinds that are not being followed
 * @param standbyLag a standby answered, and was so many changes behind when it last heard
 */
public record Freshness(
        Instant asOf,
        long ageSeconds,
        boolean stale,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<GroupKind, KindStatus> staleKinds,
        @Nullable Long standbyLag,
        Source.Origin origin) {

    /** The worse of the two in every respect. */
    public Freshness and(Freshness other) {
        var kinds = new TreeMap<>(other.staleKinds);
        kinds.putAll(staleKinds);
        Freshness older = asOf.isAfter(other.asOf) ? other : this;
        return new Freshness(
                older.asOf,
                older.ageSeconds,
                stale || other.stale,
                kinds,
                Stream.of(standbyLag, other.standbyLag)
                        .filter(Objects::nonNull)
                        .max(Long::compare)
                        .orElse(null),
                origin);
    }

    public Freshness doubted() {
        return new Freshness(asOf, ageSeconds, true, staleKinds, standbyLag, origin);
    }
}
