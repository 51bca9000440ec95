package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.span.Watches;
import java.time.Duration;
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

    /** Beyond this, a ledger's clock that is ahead of ours says nothing about how fresh it is. */
    private static final Duration MAX_LEAD = Duration.ofMinutes(5);

    /** Of one partition, for one namespace or for all. */
    public static Freshness of(
            String cluster,
            Watches watches,
            Source.Origin origin,
            Instant asOf,
            Viewer viewer,
            @Nullable String namespace) {
        var staleKinds = new TreeMap<GroupKind, KindStatus>();
        boolean stale = (!watches.retired() && isSilent(asOf, viewer.now())) || watches.unreadSince() != null;
        for (var watch : watches.stale().entrySet()) {
            KindStatus status = viewer.grant().narrow(cluster, watch.getValue().status());
            if (namespace == null ? status.isStale() : status.isStaleIn(namespace)) {
                staleKinds.put(watch.getKey(), status);
                stale |= watch.getValue()
                        .status()
                        .outdates(namespace, watch.getValue().listedIn());
            }
        }
        return new Freshness(
                asOf, Math.max(0, Duration.between(asOf, viewer.now()).toSeconds()), stale, staleKinds, null, origin);
    }

    public static boolean isSilent(Instant asOf, Instant now) {
        return asOf.isBefore(now.minus(Event.MAX_SILENCE)) || asOf.isAfter(now.plus(MAX_LEAD));
    }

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
