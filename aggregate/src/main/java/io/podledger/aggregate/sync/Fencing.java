package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Source;
import org.jspecify.annotations.Nullable;

/** Decides whose events count. */
public final class Fencing {
    private Fencing() {}

    /** Why the event does not belong in these books at all. */
    public static @Nullable Problem refusal(Event event, @Nullable ClusterEntry known, Shard shard) {
        if (!(event instanceof Event.Marker marker)) {
            int home = shard.partitioner().applyAsInt(event.key());
            return home == shard.partition()
                            || (event instanceof Event.Change change
                                    && change.namespace().equals(Names.CLUSTER_SCOPE))
                    ? null
                    : new Problem("key", "belongs on partition " + home + " by murmur2, not on " + shard.partition());
        }
        Source source = marker.source();
        int partitions = known == null ? shard.partitions() : known.source().partitions();
        if (source.partitions() != partitions) {
            return new Problem(
                    "source.partitions", "is " + source.partitions() + ", but the books are kept on " + partitions);
        } else if (known != null && source.conflictsWith(known.source())) {
            return new Problem("source.clusterUid", "another cluster already has this name");
        }
        return null;
    }

    /** False for an ingester that was fenced or refused, or whose markers have expired from the log. */
    public static boolean admits(Event.Fenced event, @Nullable ClusterState known) {
        if (event instanceof Event.Marker marker) {
            // Those of `forget` bear no time, and can only close books.
            return known == null
                    ? !marker.source().ingester().equals(Lease.FORGET)
                    : marker.epoch() >= known.entry().epoch() || succeedsTheSilent(marker, known);
        }
        return known != null && event.epoch() == known.entry().epoch();
    }

    /** Epochs are offsets, so in a log that was copied to another Kafka a new ingester's can be the lower. */
    private static boolean succeedsTheSilent(Event.Marker marker, ClusterState known) {
        return marker instanceof Event.Heartbeat first
                && first.kinds().values().stream().noneMatch(KindStatus.LIVE::equals)
                && first.kinds().values().stream().anyMatch(kind -> kind.reason() == KindStatus.Reason.SYNCING)
                && first.observedAt().isAfter(known.now().plus(Event.MAX_SILENCE));
    }
}
