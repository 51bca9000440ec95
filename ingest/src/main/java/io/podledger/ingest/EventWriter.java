package io.podledger.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the mirror's notices into the events of one epoch. */
public final class EventWriter {
    @FunctionalInterface
    public interface Sink {
        void send(int partition, Event event);
    }

    private static final Duration RESTATE_AFTER = Duration.ofHours(1);

    private final String cluster;
    private final long epoch;
    private final Source source;
    private final ToIntFunction<String> partitioner;
    private final Sink sink;
    private long syncs;
    private final Map<GroupKind, Long> openSyncs = new HashMap<>();

    /** The last that went out in full. Absent after a list, since a replay may begin there. */
    private MirrorChange.@Nullable Beat stated;

    /** By partition: what was listed since the last heartbeat, and so may be waiting for the ledger's sweep. */
    private final long[] unswept;

    public EventWriter(String cluster, long epoch, Source source, ToIntFunction<String> partitioner, Sink sink) {
        this.cluster = cluster;
        this.epoch = epoch;
        this.source = source;
        this.partitioner = partitioner;
        this.sink = sink;
        this.unswept = new long[source.partitions()];
    }

    public void write(MirrorChange mirrorChange) {
        if (mirrorChange instanceof MirrorChange.Changed changed) {
            send(new Event.Seen(cluster, epoch, mirrorChange.at(), changed.action(), changed.object()));
        } else if (mirrorChange instanceof MirrorChange.Removed removed) {
            Meta meta = removed.object().meta();
            send(new Event.Deleted(
                    cluster,
                    epoch,
                    mirrorChange.at(),
                    removed.object().kind(),
                    meta.namespace(),
                    meta.name(),
                    meta.uid()));
        } else if (mirrorChange instanceof MirrorChange.Measured measured) {
            send(new Event.Used(cluster, epoch, measured.at(), measured.namespace(), measured.pods()));
        } else if (mirrorChange instanceof MirrorChange.Snapshot snapshot) {
            write(snapshot);
        } else if (mirrorChange instanceof MirrorChange.Part part) {
            if (part.first()) {
                start(part.at(), part.kind(), null);
            }
            list(part.at(), part.objects());
        } else if (mirrorChange instanceof MirrorChange.Beat beat) {
            write(beat);
        }
    }

    private void write(MirrorChange.Snapshot snapshot) {
        if (snapshot.rest() == null) {
            start(snapshot.at(), snapshot.kind(), snapshot.namespaces());
        }
        list(snapshot.at(), requireNonNullElse(snapshot.rest(), snapshot.objects()));
        long[] counts = new long[source.partitions()];
        snapshot.objects()
                .forEach(object -> forEachPartitionOf(object.meta().namespace(), partition -> counts[partition]++));
        long sync = requireNonNull(openSyncs.remove(snapshot.kind()));
        stated = null;
        for (int partition = 0; partition < counts.length; partition++) {
            sink.send(
                    partition,
                    new Event.SyncEnd(cluster, epoch, snapshot.at(), source, snapshot.kind(), sync, counts[partition]));
            unswept[partition] += counts[partition];
        }
    }

    private void start(Instant at, GroupKind kind, @Nullable List<String> namespaces) {
        openSyncs.put(kind, ++syncs);
        for (int partition = 0; partition < source.partitions(); partition++) {
            sink.send(partition, new Event.SyncStart(cluster, epoch, at, source, kind, syncs, namespaces));
        }
    }

    private void list(Instant at, List<KubeObject> objects) {
        objects.forEach(object -> send(new Event.Seen(cluster, epoch, at, Event.Action.LIST, object)));
    }

    // The ledger works only when an event comes. Without the extra heartbeats a quiet cluster would open slowly.
    private void write(MirrorChange.Beat beat) {
        Event tick = new Event.Tick(cluster, epoch, beat.at());
        Event first = tick;
        if (isNews(beat)) {
            stated = beat;
            first = new Event.Heartbeat(cluster, epoch, beat.at(), source, beat.kinds(), beat.clockSkewSeconds());
        }
        boolean syncing = beat.kinds().values().stream().anyMatch(kind -> kind.reason() == KindStatus.Reason.SYNCING);
        for (int partition = 0; partition < unswept.length; partition++) {
            long extra = 0;
            if (!syncing) {
                // Each object may bring an application, a namespace and a completion to announce.
                extra = 3 * unswept[partition] / Event.SWEEP_STEP;
                unswept[partition] = 0;
            }
            for (long i = 0; i <= extra; i++) {
                sink.send(partition, i == 0 ? first : tick);
            }
        }
    }

    private boolean isNews(MirrorChange.Beat beat) {
        MirrorChange.Beat last = stated;
        if (last == null
                || !last.kinds().equals(beat.kinds())
                || Duration.between(last.at(), beat.at()).abs().compareTo(RESTATE_AFTER) >= 0) {
            return true;
        }
        Long was = last.clockSkewSeconds();
        Long is = beat.clockSkewSeconds();
        // It is measured in whole seconds, and so wavers by one.
        return (was == null || is == null) ? !Objects.equals(was, is) : Math.abs(was - is) > 1;
    }

    private void send(Event.Change change) {
        forEachPartitionOf(change.namespace(), partition -> sink.send(partition, change));
    }

    /** An object that is in no namespace goes to every partition, so that none needs another's. */
    private void forEachPartitionOf(String namespace, IntConsumer each) {
        if (namespace.equals(Names.CLUSTER_SCOPE)) {
            IntStream.range(0, source.partitions()).forEach(each);
        } else {
            each.accept(partitioner.applyAsInt(new NamespaceKey(cluster, namespace).toString()));
        }
    }
}
