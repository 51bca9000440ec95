package io.podledger.audit.replay;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.ArchiveTest;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.past.Past;
import io.podledger.history.past.PastQueries;
import io.podledger.history.report.Report;
import io.podledger.history.report.Report.GroupBy;
import io.podledger.history.report.ReportQueries;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Meta;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The stores, a replay of an archive, and a second-by-second sum must agree exactly. */
class AuditPropertiesTest {
    enum Verb {
        CREATE_OR_RESIZE,
        RELABEL,
        PLACE,
        DELETE,
        LINGER,
        DECLARE,
        RELABEL_NAMESPACE,
        GO_DOWN,
        RESTART
    }

    record Move(Verb verb, int target, int size, int pause) {}

    private record Pod(int id, int uid, int cores, String team, boolean placed, Long releasedAt) {
        String job() {
            return "job" + id % 2;
        }
    }

    /** A share of one second's figures. */
    private record Share(String team, String job, String parent, Map<Basis, Integer> cores) {}

    private record Cluster(Map<Integer, Pod> pods, Map<String, Integer> declared, String team) {
        Cluster copy(String newTeam) {
            return new Cluster(new TreeMap<>(pods), new TreeMap<>(declared), newTeam);
        }

        /** A deletion says when it is over, also if nobody saw it begin. */
        Cluster releasingAsIn(Cluster later) {
            Cluster told = copy(team);
            told.pods.replaceAll((id, pod) -> later.pods.containsKey(id) && later.pods.get(id).uid == pod.uid
                    ? new Pod(id, pod.uid, pod.cores, pod.team, pod.placed, later.pods.get(id).releasedAt)
                    : pod);
            return told;
        }

        Kube[] objects() {
            var objects = new ArrayList<>(List.of(Kube.namespace("ns").label("team", team)));
            declared.forEach((job, cores) -> objects.add(scheduled(Kube.spark(job, cores - 1), job)));
            for (Pod pod : pods.values()) {
                Kube kube = scheduled(Kube.pod("p" + pod.id, pod.cores), pod.job())
                        .uid("u" + pod.uid)
                        .ofSpark(pod.job())
                        .label("team", pod.team)
                        .text("/spec/nodeName", pod.placed ? "n" : "");
                objects.add(
                        pod.releasedAt == null
                                ? kube
                                : kube.text("/metadata/deletionTimestamp", Bench.START.plusSeconds(pod.releasedAt - 5))
                                        .set("/metadata/deletionGracePeriodSeconds", 5));
            }
            return objects.toArray(Kube[]::new);
        }

        private static Kube scheduled(Kube object, String job) {
            return object.label("sparkoperator.k8s.io/scheduled-app-name", parentOf(job));
        }

        private static String parentOf(String job) {
            return job.equals("job0") ? "nightly" : "";
        }

        List<Share> during(long second) {
            var shares = new ArrayList<Share>();
            var pending = new HashMap<>(declared);
            for (Pod pod : pods.values()) {
                if (pod.releasedAt == null || second < pod.releasedAt) {
                    shares.add(new Share(
                            pod.team.isEmpty() ? team : pod.team,
                            pod.job(),
                            parentOf(pod.job()),
                            Map.of(
                                    Basis.HELD,
                                    pod.cores,
                                    Basis.PLACED,
                                    pod.placed ? pod.cores : 0,
                                    Basis.COMMITTED,
                                    pod.cores)));
                    pending.computeIfPresent(pod.job(), (job, cores) -> Math.max(0, cores - pod.cores));
                }
            }
            pending.forEach(
                    (job, cores) -> shares.add(new Share(team, job, parentOf(job), Map.of(Basis.COMMITTED, cores))));
            return shares;
        }
    }

    @Provide
    Arbitrary<List<Move>> histories() {
        return Combinators.combine(
                        Arbitraries.of(Verb.class),
                        Arbitraries.integers().between(0, 3),
                        Arbitraries.integers().between(1, 6),
                        Arbitraries.integers().between(0, 25))
                .as(Move::new)
                .list()
                .ofMinSize(15)
                .ofMaxSize(45);
    }

    @Property(seed = "20260302", tries = 60)
    void shouldAgreeWithANaiveSum(@ForAll("histories") List<Move> moves, @ForAll Random random) throws IOException {
        var real = new Cluster(Map.of(), Map.of(), "");
        var bench = new Bench().start(real.objects());
        // The books go by what was observed: during a gap, by what was known before it.
        var observed = new TreeMap<Long, Cluster>(Map.of(0L, real));
        long second = 0;
        boolean up = true;
        for (Move move : Stream.concat(moves.stream(), Stream.of(new Move(Verb.RESTART, 0, 1, 9)))
                .toList()) {
            second += move.pause;
            bench.after(move.pause);
            Kube[] before = real.objects();
            real = changed(real, move, second);
            up = move.verb == Verb.RESTART || (up && move.verb != Verb.GO_DOWN);
            if (move.verb == Verb.RESTART) {
                observed.put(observed.lastKey(), observed.lastEntry().getValue().releasingAsIn(real));
                bench.start(real.objects());
            } else if (up) {
                Set<Meta> left = Stream.of(real.objects())
                        .map(object -> identity(object))
                        .collect(Collectors.toSet());
                bench.delete(Stream.of(before)
                                .filter(object -> !left.contains(identity(object)))
                                .toArray(Kube[]::new))
                        .put(real.objects());
            }
            if (up) {
                observed.put(second, real);
            }
        }
        long since = random.nextLong(second);
        long until = since + 1 + random.nextLong(second - since);

        Replay.Result replay = Pasts.closedLater(
                Replay.run(ArchiveTest.open(ArchiveTest.archiveOf(bench)), LedgerConfig.REPLAY, null, time(until)));
        Supplier<Past> replayed = () -> Pasts.of(replay.router(), replay);

        for (Supplier<Past> past : List.of(() -> Pasts.of(bench), replayed)) {
            for (Basis basis : List.of(Basis.HELD, Basis.PLACED, Basis.COMMITTED)) {
                Map.<GroupBy, Function<Share, String>>of(
                                GroupBy.TEAM,
                                Share::team,
                                GroupBy.APPLICATION,
                                Share::job,
                                GroupBy.PARENT,
                                Share::parent,
                                GroupBy.NAMESPACE,
                                share -> "")
                        .forEach((groupBy, key) -> assertThat(coreSeconds(past.get(), since, until, groupBy, basis))
                                .as("%s by %s", basis, groupBy)
                                .isEqualTo(naive(observed, since, until, key, basis)));
            }
            assertThat(new PastQueries(past.get(), time(since))
                            .namespace(Bench.NS)
                            .value()
                            .figures()
                            .committed()
                            .get(Amount.CPU)
                            .longValue())
                    .isEqualTo(1000
                            * naive(observed, since, since + 1, share -> "", Basis.COMMITTED)
                                    .getOrDefault("", 0L));
        }
        assertThat(coreSeconds(replayed.get(), since, until, GroupBy.POD, Basis.HELD))
                .isEqualTo(naive(observed, since, until, Share::job, Basis.HELD));
    }

    private static Cluster changed(Cluster before, Move move, long second) {
        String team = List.of("", "red", "blue").get(move.size % 3);
        Cluster after = before.copy(move.verb == Verb.RELABEL_NAMESPACE ? team : before.team);
        int id = move.target;
        switch (move.verb) {
            case CREATE_OR_RESIZE ->
                after.pods.merge(
                        id,
                        new Pod(id, (int) second * 10 + id, move.size, "", false, null),
                        (pod, fresh) -> new Pod(id, pod.uid, move.size, pod.team, pod.placed, pod.releasedAt));
            case RELABEL ->
                after.pods.computeIfPresent(
                        id, (same, pod) -> new Pod(id, pod.uid, pod.cores, team, pod.placed, pod.releasedAt));
            case PLACE ->
                after.pods.computeIfPresent(
                        id, (same, pod) -> new Pod(id, pod.uid, pod.cores, pod.team, true, pod.releasedAt));
            case LINGER ->
                after.pods.computeIfPresent(
                        id,
                        (same, pod) -> new Pod(
                                id,
                                pod.uid,
                                pod.cores,
                                pod.team,
                                pod.placed,
                                requireNonNullElse(pod.releasedAt, second + 10)));
            case DELETE -> after.pods.remove(id);
            case DECLARE -> after.declared.compute("job" + id % 2, (job, old) -> move.size == 1 ? null : move.size);
            case RELABEL_NAMESPACE, GO_DOWN, RESTART -> {}
        }
        return after;
    }

    private static Map<String, Long> naive(
            NavigableMap<Long, Cluster> observed, long since, long until, Function<Share, String> key, Basis basis) {
        var sums = new TreeMap<String, Long>();
        for (long second = since; second < until; second++) {
            observed.floorEntry(second)
                    .getValue()
                    .during(second)
                    .forEach(share ->
                            sums.merge(key.apply(share), (long) share.cores.getOrDefault(basis, 0), Long::sum));
        }
        sums.values().removeIf(sum -> sum == 0);
        return sums;
    }

    private static Map<String, Long> coreSeconds(Past past, long since, long until, GroupBy groupBy, Basis basis) {
        var sums = new TreeMap<String, Long>();
        for (Report.Item row : ReportQueries.report(
                        past,
                        new Report.Request(
                                null,
                                null,
                                time(since),
                                time(until),
                                null,
                                ZoneOffset.UTC,
                                groupBy,
                                basis,
                                List.of(),
                                null,
                                false,
                                null,
                                null,
                                false,
                                List.of(),
                                Map.of(),
                                null))
                .items()) {
            String key = row.owner().application() == null
                    ? requireNonNullElse(row.owner().team(), "")
                    : row.owner().application().name();
            sums.merge(
                    key,
                    new BigDecimal(row.consumption().resourceSeconds().getOrDefault(Amount.CPU, "0"))
                            .movePointLeft(3)
                            .longValueExact(),
                    Long::sum);
        }
        sums.values().removeIf(sum -> sum == 0);
        return sums;
    }

    private static Meta identity(Kube object) {
        Meta meta = object.read().meta();
        return Meta.bare(meta.namespace(), meta.name(), meta.uid());
    }

    private static Instant time(long second) {
        return Bench.START.plusSeconds(second);
    }
}
