package io.podledger.e2e.frozen;

import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Plays ingest on a cluster that changes at random. */
final class RandomLog {
    private static final List<GroupKind> KINDS =
            Kinds.ALL.stream().map(KindSpec::groupKind).toList();

    private final Random random;
    private final RandomObjects objects;
    private final boolean faults;
    private final List<Event> log = new ArrayList<>();
    private final Map<String, KubeObject> cluster = new TreeMap<>();
    private final Map<GroupKind, KindStatus> statuses = new TreeMap<>();
    private Instant now = Instant.parse("2026-03-01T23:58:00Z");
    private Source source;
    private long epoch;

    private RandomLog(long seed, boolean faults) {
        this.random = new Random(seed);
        this.objects = new RandomObjects(random);
        this.faults = faults;
        // The silence of a simulation is no gap, so days can pass without heartbeats.
        source = new Source(
                "a",
                faults ? Source.Origin.KUBERNETES : Source.Origin.SIMULATED,
                "uid",
                1,
                null,
                "team",
                List.of(),
                List.of(),
                null,
                true);
        KINDS.forEach(kind -> statuses.put(kind, KindStatus.LIVE));
    }

    /** With faults, ingest also goes away, loses objects from its lists, and is refused some kinds. */
    static List<Event> of(long seed, int moves, boolean faults) {
        var played = new RandomLog(seed, faults);
        IntStream.range(0, 12).forEach(i -> played.change(false));
        played.start();
        IntStream.range(0, moves).forEach(i -> played.move());
        played.beat();
        return played.log;
    }

    private void move() {
        now = now.plusMillis(random.nextInt(4) == 0 ? 0 : random.nextInt(3000));
        int move = random.nextInt(faults ? 110 : 100);
        if (move < 90) {
            change(true);
        } else if (move < 96) {
            beat();
        } else if (move < 98) {
            list(random.nextBoolean() ? GroupKind.POD : GroupKind.KUBEFLOW_APPLICATION, 0);
        } else if (move < 100) {
            beat();
            now = now.plus(Duration.ofHours(random.nextInt(30)));
        } else {
            fault();
        }
    }

    private void fault() {
        GroupKind kind = List.of(GroupKind.POD, GroupKind.KUBEFLOW_APPLICATION, GroupKind.JOB, GroupKind.QUOTA)
                .get(random.nextInt(4));
        switch (random.nextInt(8)) {
            case 0, 1 -> {
                now = now.plusSeconds(random.nextInt(90));
                IntStream.range(0, 8).forEach(i -> change(false));
                List<String> watched = random.nextInt(4) == 0 ? List.of("ns0", "ns2") : null;
                source = new Source("a", source.origin(), "uid", 1, watched, "team", List.of(), List.of(), null, true);
                start();
            }
            case 2 -> list(kind, 1);
            case 3 -> {
                statuses.put(
                        kind,
                        List.of(
                                        KindStatus.ABSENT,
                                        KindStatus.UNWATCHED,
                                        KindStatus.stale(KindStatus.Reason.FORBIDDEN, null),
                                        KindStatus.stale(KindStatus.Reason.UNREACHABLE, now.minusSeconds(9)))
                                .get(random.nextInt(4)));
                beat();
            }
            case 4 -> log.add(new Event.Seen("c", epoch - 1, now, Event.Action.ADD, objects.next(now)));
            case 5 -> now = now.minusSeconds(5);
            case 6 -> {
                if (random.nextInt(8) == 0) {
                    IntStream.range(0, Event.SWEEP_STEP + 40)
                            .forEach(n -> log.add(new Event.Seen("c", epoch, now, Event.Action.ADD, objects.crowd(n))));
                    list(GroupKind.POD, 0);
                }
            }
            default -> {
                statuses.replaceAll((each, status) -> KindStatus.LIVE);
                start();
            }
        }
    }

    private void change(boolean watched) {
        if (!cluster.isEmpty() && random.nextInt(4) == 0) {
            KubeObject gone = cluster.remove(List.copyOf(cluster.keySet()).get(random.nextInt(cluster.size())));
            objects.forget(gone);
            if (watched) {
                log.add(deletion(gone));
            }
            return;
        }
        KubeObject object = objects.next(now);
        KubeObject before = cluster.put(
                object.kind() + "/" + object.meta().namespace() + "/"
                        + object.meta().name(),
                object);
        if (watched) {
            if (!faults
                    && before != null
                    && !before.meta().uid().equals(object.meta().uid())) {
                log.add(deletion(before));
            }
            log.add(new Event.Seen("c", epoch, now, Event.Action.UPDATE, object));
        }
    }

    private Event deletion(KubeObject gone) {
        return new Event.Deleted(
                "c",
                epoch,
                now,
                gone.kind(),
                gone.meta().namespace(),
                gone.meta().name(),
                gone.meta().uid());
    }

    private void start() {
        epoch++;
        var syncing = new TreeMap<>(statuses);
        syncing.replaceAll((kind, status) ->
                status.equals(KindStatus.LIVE) ? KindStatus.stale(KindStatus.Reason.SYNCING, null) : status);
        log.add(new Event.Heartbeat("c", epoch, now, source, syncing, null));
        KINDS.stream()
                .filter(kind -> statuses.get(kind).equals(KindStatus.LIVE))
                .forEach(kind -> list(kind, 0));
        beat();
    }

    private void list(GroupKind kind, int lost) {
        long sync = log.size();
        List<KubeObject> listed = cluster.values().stream()
                .filter(object -> object.kind().equals(kind)
                        && source.watches(object.meta().namespace()))
                .toList();
        log.add(new Event.SyncStart("c", epoch, now, source, kind, sync, source.namespaces()));
        listed.forEach(object -> log.add(new Event.Seen("c", epoch, now, Event.Action.LIST, object)));
        log.add(new Event.SyncEnd("c", epoch, now, source, kind, sync, (long) listed.size() + lost));
    }

    private void beat() {
        log.add(new Event.Heartbeat("c", epoch, now, source, new TreeMap<>(statuses), null));
    }
}
