package io.podledger.audit.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventHead;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.ExtractScope;
import io.podledger.audit.archive.Provenance;
import io.podledger.kafka.Tail;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.ProblemException;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The log as an ingester that watched only some namespaces would have written it, at the same offsets. It gives the same
 * figures for those, and tells nothing of any other, nor of the nodes.
 */
public final class Extract implements EventLog {

    /** One cluster on one partition. */
    private static final class Lane {
        private Tail.@Nullable Entry lastKept;
        private Tail.@Nullable Entry lastLeftOut;

        /** Of the list that is open. */
        private long leftOut;
    }

    private final EventLog log;
    private final @Nullable String cluster;
    private final List<String> namespaces;
    private final Predicate<Tail.Entry> unwanted;

    Extract(EventLog log, @Nullable String cluster, List<String> namespaces, Predicate<Tail.Entry> unwanted) {
        this.log = log;
        this.cluster = cluster;
        this.namespaces = namespaces;
        this.unwanted = unwanted;
    }

    /** What a replay of that scope needs: it begins at a snapshot before the window, less the objects that had gone by then. */
    public static EventLog of(EventLog log, ExtractScope scope) {
        var window = new WindowedReplay.Window(scope.cluster(), scope.namespaces(), scope.since(), scope.until());
        Instant start = WindowedReplay.startFor(log, window);
        Provenance read = Replay.fold(
                        WindowedReplay.narrowed(WindowedReplay.from(log, start), window),
                        LedgerConfig.REPLAY,
                        partition -> Outputs.NOWHERE,
                        scope.cluster(),
                        scope.until())
                .finish();
        EventLog needed = new Slice(start == null ? log : log.from(start).orElse(log), read);
        var gone = new HashSet<String>();
        new Extract(needed, scope.cluster(), scope.namespaces(), entry -> false)
                .read(
                        entry -> {
                            // An owner that went lately still names the team of pods that outlast it.
                            if (decoded(entry) instanceof Event.Deleted deleted
                                    && deleted.observedAt()
                                            .isBefore(
                                                    Kinds.has(deleted.kind(), Trait.HOLDS)
                                                            ? scope.since()
                                                            : scope.since().minus(Event.Reserve.LONGEST))) {
                                gone.add(deleted.cluster() + "/" + deleted.uid());
                            }
                        },
                        partition -> true);
        return new Extract(needed, scope.cluster(), scope.namespaces(), entry -> {
            Event event = decoded(entry);
            return event instanceof Event.Seen seen
                    ? gone.contains(seen.cluster() + "/" + seen.object().meta().uid())
                    : event instanceof Event.Deleted deleted && gone.contains(deleted.cluster() + "/" + deleted.uid());
        });
    }

    /** The offsets that something was computed from. */
    private record Slice(EventLog log, Provenance read) implements EventLog {
        @Override
        public int partitions() {
            return log.partitions();
        }

        @Override
        public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
            var passed = new BitSet();
            log.read(
                    entry -> {
                        Provenance.Range range = read.partitions().get(entry.partition());
                        passed.set(entry.partition(), entry.offset() + 1 >= range.until());
                        if (entry.offset() >= range.from() && entry.offset() < range.until()) {
                            each.accept(entry);
                        }
                    },
                    partition -> !passed.get(partition));
        }
    }

    @Override
    public int partitions() {
        return log.partitions();
    }

    @Override
    public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
        var lanes = new HashMap<String, Lane>();
        log.read(
                entry -> {
                    String[] key = entry.keyText().split("/", 2);
                    if (key.length == 2 && (cluster == null || cluster.equals(key[0]))) {
                        pass(
                                entry,
                                key[0],
                                key[1],
                                lanes.computeIfAbsent(entry.partition() + "/" + key[0], name -> new Lane()),
                                each);
                    }
                },
                wanted);
    }

    private void pass(Tail.Entry entry, String itsCluster, String namespace, Lane lane, Consumer<Tail.Entry> each) {
        Tail.Entry kept = namespace.isEmpty() ? narrowed(entry, lane) : isWanted(entry, namespace) ? entry : null;
        if (kept == null) {
            EventHead head =
                    EventHead.of(entry).filter(one -> one.epoch().isPresent()).orElse(null);
            lane.leftOut += head != null && head.listed() ? 1 : 0;
            lane.lastLeftOut = head == null ? lane.lastLeftOut : entry;
            return;
        }
        Tail.Entry before = lane.lastLeftOut;
        if (before != null && mayEndAGap(kept, lane.lastKept)) {
            // A gap begins with the last event before it, whichever namespace's that was.
            EventHead head = EventHead.of(before).orElseThrow();
            each.accept(record(before, new Event.Tick(itsCluster, head.epoch().orElseThrow(), head.observedAt())));
        }
        lane.lastLeftOut = null;
        lane.lastKept = kept;
        each.accept(kept);
    }

    /** The classes bear on what a reservation is for. */
    private boolean isWanted(Tail.Entry entry, String namespace) {
        return namespace.equals(Names.CLUSTER_SCOPE)
                ? decoded(entry) instanceof Event.Change change && !Kinds.has(change.kind(), Trait.SUPPLIES)
                : namespaces.contains(namespace) && !unwanted.test(entry);
    }

    private static boolean mayEndAGap(Tail.Entry entry, Tail.@Nullable Entry lastKept) {
        return lastKept != null
                && EventHead.of(entry)
                        .filter(head -> head.type().equals("heartbeat")
                                || EventHead.isBefore(
                                        lastKept, head.observedAt().minus(Event.MAX_SILENCE)))
                        .isPresent();
    }

    private Tail.@Nullable Entry narrowed(Tail.Entry entry, Lane lane) {
        Event event = decoded(entry);
        if (event instanceof Event.SyncStart start) {
            lane.leftOut = 0;
            return record(
                    entry,
                    new Event.SyncStart(
                            start.cluster(),
                            start.epoch(),
                            start.observedAt(),
                            narrowed(start.source()),
                            start.kind(),
                            start.sync(),
                            narrowed(start.namespaces())));
        } else if (event instanceof Event.SyncEnd end) {
            return record(
                    entry,
                    new Event.SyncEnd(
                            end.cluster(),
                            end.epoch(),
                            end.observedAt(),
                            narrowed(end.source()),
                            end.kind(),
                            end.sync(),
                            Math.max(0, end.count() - lane.leftOut)));
        } else if (event instanceof Event.Heartbeat beat) {
            var kinds = new TreeMap<>(beat.kinds());
            kinds.replaceAll((kind, status) -> {
                List<String> stale = narrowed(status.namespaces());
                return stale != null && stale.isEmpty()
                        ? KindStatus.LIVE
                        : new KindStatus(status.state(), status.reason(), status.since(), stale);
            });
            return record(
                    entry,
                    new Event.Heartbeat(
                            beat.cluster(),
                            beat.epoch(),
                            beat.observedAt(),
                            narrowed(beat.source()),
                            kinds,
                            beat.clockSkewSeconds()));
        }
        return event instanceof Event.Tick ? entry : null;
    }

    private Source narrowed(Source source) {
        return source.watching(namespaces.stream().filter(source::watches).toList());
    }

    private @Nullable List<String> narrowed(@Nullable List<String> some) {
        return some == null ? null : some.stream().filter(namespaces::contains).toList();
    }

    private static Tail.Entry record(Tail.Entry place, Event event) {
        return new Tail.Entry(place.partition(), place.offset(), event.key().getBytes(UTF_8), Json.write(event));
    }

    private static @Nullable Event decoded(Tail.Entry entry) {
        try {
            return EventCodec.decode(entry.value());
        } catch (ProblemException e) {
            return null;
        }
    }
}
