package io.podledger.history.report;

import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * What stands behind a pod's row.
 *
 * @param request the most that it held
 * @param from with {@code to}, when in the row's time it held anything
 * @param offsets of the events that moved its figures, in its namespace's partition
 */
public record PodEvidence(
        Amount request, Instant from, Instant to, List<String> teamFrom, int partition, List<Long> offsets) {

    /** With that of a later span of the pod. */
    PodEvidence and(PodEvidence later) {
        return new PodEvidence(
                request.max(later.request),
                Instants.earlier(from, later.from),
                Instants.later(to, later.to),
                Stream.concat(teamFrom.stream(), later.teamFrom.stream())
                        .distinct()
                        .toList(),
                partition,
                Stream.concat(offsets.stream(), later.offsets.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
