package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * How far an answer can be trusted.
 *
 * @param asOf it reflects every change observed up to this time
 * @param stale the figures are the last that were known, and may no longer hold
 * @param staleKinds the kinds that are not being followed
 */
public record Freshness(
        Instant asOf,
        long ageSeconds,
        boolean stale,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<GroupKind, KindStatus> staleKinds,
        Source.Origin origin) {

    /** The worse of the two in every respect. */
    Freshness and(Freshness other) {
        var kinds = new TreeMap<>(other.staleKinds);
        kinds.putAll(staleKinds);
        Freshness older = asOf.isAfter(other.asOf) ? other : this;
        return new Freshness(older.asOf, older.ageSeconds, stale || other.stale, kinds, origin);
    }
}
