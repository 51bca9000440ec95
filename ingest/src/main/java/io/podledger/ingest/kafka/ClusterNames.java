package io.podledger.ingest.kafka;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Failure;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The names that the books have, by the last lease of each. A cluster under two of them would be billed twice. */
final class ClusterNames {
    private record Named(Lease lease, Instant lastHeardAt) {}

    private final Map<String, Named> names = new TreeMap<>();

    void note(Lease lease, Instant writtenAt) {
        names.put(
                lease.cluster(),
                new Named(
                        lease,
                        requireNonNullElse(lease.lastHeardAt(), lease.isForgotten() ? Instant.EPOCH : writtenAt)));
    }

    boolean isEmpty() {
        return names.isEmpty();
    }

    Instant lastHeardAt(String cluster) {
        Named named = names.get(cluster);
        return named == null ? Instant.EPOCH : named.lastHeardAt;
    }

    /** Throws a Failure unless that cluster may be published under that name. */
    void requireOnly(String cluster, Source source) {
        // Under an earlier name, the time since it was last heard from would be booked as a gap. Of two names that
        // overlap already, the later goes on.
        Named own = names.get(cluster);
        Predicate<Named> inTheWay = other -> (own != null && other.lastHeardAt.isAfter(own.lastHeardAt))
                || (!other.lease.isForgotten()
                        && (own == null || !other.lease.source().overlaps(own.lease.source())));
        names.values().stream()
                .filter(other -> !other.lease.cluster().equals(cluster)
                        && other.lease.source().overlaps(source))
                .filter(inTheWay)
                .max(Comparator.comparing(Named::lastHeardAt))
                .map(other -> other.lease.cluster())
                .ifPresent(name -> {
                    throw Failure.badInput("this cluster (kube-system UID " + source.clusterUid()
                            + ") is in the books as " + name
                            + ", and as " + cluster + " its time would be billed twice: give --cluster " + name
                            + "; to rename it, `podledger forget " + name + "`, and take a name that it has never had");
                });
    }
}
