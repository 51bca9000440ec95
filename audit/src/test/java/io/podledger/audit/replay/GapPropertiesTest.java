package io.podledger.audit.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.Logs;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The same cluster, watched throughout and watched with gaps. */
class GapPropertiesTest {
    private static final int SECONDS = 240;

    enum Sort {
        POD,
        JOB,
        SPARK
    }

    /** A pod's times. It is placed, and ends, only if that is before the last second. */
    private record Life(int created, int placed, int ended, int cores, String team) {}

    /** Its objects stay until it is deleted, which may be never. */
    private record Run(String name, Sort sort, int created, List<Life> pods, int deleted) {
        int finished() {
            return pods.stream().mapToInt(Life::ended).max().orElseThrow();
        }

        /** The last time up to that second at which any of its objects changed. */
        int lastChange(int second) {
            return IntStream.concat(
                            IntStream.of(0, created, deleted),
                            pods.stream().flatMapToInt(pod -> IntStream.of(pod.created, pod.placed, pod.ended)))
                    .filter(time -> time <= second)
                    .max()
                    .orElseThrow();
        }

        Stream<Kube> at(int second) {
            if (second >= deleted) {
                return Stream.empty();
            }
            Stream<Kube> running = IntStream.range(0, pods.size())
                    .filter(i -> pods.get(i).created <= second)
                    .mapToObj(i -> pod(i, second));
            return sort == Sort.POD || second < created ? running : Stream.concat(running, Stream.of(owner(second)));
        }

        private Kube pod(int index, int second) {
            Life life = pods.get(index);
            Kube pod = Kube.pod(sort == Sort.POD ? name : name + "-" + index, life.cores)
                    .created(life.created)
                    .label("team", life.team);
            pod = second < life.placed ? pod : pod.placed(life.placed);
            pod = second < life.ended ? pod : pod.ended(life.ended);
            return switch (sort) {
                case POD -> pod;
                case JOB -> pod.ownedBy("batch/v1", "Job", name);
                case SPARK -> pod.ofSpark(name).label("sparkoperator.k8s.io/scheduled-app-name", "nightly");
            };
        }

        private Kube owner(int second) {
            Instant end = Bench.START.plusSeconds(finished());
            if (sort == Sort.JOB) {
                Kube job = Kube.of("batch/v1", "Job", name).created(created).ownedBy("batch/v1", "CronJob", "hourly");
                return second < finished()
                        ? job
                        : job.set(
                                "/status/conditions",
                                "[{type: Complete, status: 'True', lastTransitionTime: '" + end + "'}]");
            }
            Kube spark = Kube.spark(name, 5)
                    .created(created)
                    .submission("s", 1)
                    .label("sparkoperator.k8s.io/scheduled-app-name", "nightly");
            return second < finished()
                    ? spark.state("RUNNING")
                    : spark.state("COMPLETED").text("/status/terminationTime", end);
        }
    }

    private Bench whole;
    private Bench healed;

    @Property(seed = "20261229", tries = 30)
    void shouldHealWhatOutlivesAGapAndMarkTheRest(@ForAll long seed, @ForAll boolean outlive) {
        var random = new Random(seed);
        playBoth(random, outlive);

        Map<String, JsonNode> truth = meters(whole, run -> true);
        if (outlive) {
            assertThat(meters(healed, run -> true)).isEqualTo(truth);
            assertThat(sums(healed)).isEqualTo(sums(whole));
        } else {
            assertThat(truth)
                    .containsAllEntriesOf(
                            meters(healed, run -> run.get("blindShare").asDouble() == 0));
        }
        checkReports(random, outlive);
    }

    private static List<Map<String, Amount>> sums(Bench bench) {
        var spans = new SpanSums(bench);
        return Stream.of(Span.Type.POD, Span.Type.UNSTARTED)
                .flatMap(type -> Stream.of(SpanSums.By.TEAM, SpanSums.By.PARENT, SpanSums.By.APPLICATION)
                        .map(by -> spans.milliseconds(by, type::equals)))
                .toList();
    }

    private void playBoth(Random random, boolean outlive) {
        List<Run> runs = IntStream.range(0, 8)
                .mapToObj(i -> run("run" + i, random, outlive))
                .toList();
        var away = new BitSet();
        IntStream.range(0, 1 + random.nextInt(3))
                .map(gap -> 2 + random.nextInt(SECONDS - 80))
                .forEach(start -> away.set(start, start + 1 + random.nextInt(70)));
        var made = new HashMap<String, List<Kube>>();
        IntFunction<Stream<Kube>> cluster =
                second -> runs.stream()
                        .flatMap(run -> made
                                .computeIfAbsent(
                                        run.name + " " + run.lastChange(second),
                                        state -> run.at(second).toList())
                                .stream());
        whole = play(cluster, new BitSet());
        healed = play(cluster, away);
    }

    /** Where a row marks nothing it is the truth, and a replay has the same rows. */
    private void checkReports(Random random, boolean outlive) {
        Instant since = Bench.START.plusSeconds(random.nextInt(SECONDS / 2));
        Instant until = since.plusSeconds(1L + random.nextInt(SECONDS / 2));
        Basis basis = List.of(Basis.HELD, Basis.PLACED, Basis.COMMITTED).get(random.nextInt(3));
        Replay.Result replayed = Pasts.closedLater(Replay.run(Logs.of(healed, 0), LedgerConfig.REPLAY, null, until));

        for (Report.GroupBy groupBy : List.of(
                Report.GroupBy.NAMESPACE, Report.GroupBy.TEAM, Report.GroupBy.PARENT, Report.GroupBy.APPLICATION)) {
            Report.Request request = Pasts.request(since, until, groupBy, basis);
            List<Report.Item> rows =
                    ReportQueries.report(Pasts.of(healed), request).items();
            Map<Report.Owner, Consumption> truth =
                    byOwner(ReportQueries.report(Pasts.of(whole), request).items());

            assertThat(ReportQueries.report(Pasts.of(replayed.router(), replayed), request)
                            .items())
                    .as("the replay")
                    .isEqualTo(rows);
            if (outlive) {
                assertThat(byOwner(rows)).as("%s by %s", basis, groupBy).isEqualTo(truth);
            } else {
                assertThat(rows)
                        .filteredOn(row -> row.blindShare().signum() == 0)
                        .allSatisfy(row -> assertThat(row.consumption())
                                .as("%s %s", basis, row)
                                .isEqualTo(truth.get(row.owner())));
            }
        }
    }

    private static Run run(String name, Random random, boolean outlive) {
        Sort sort = Sort.values()[random.nextInt(Sort.values().length)];
        int created = 1 + random.nextInt(SECONDS / 2);
        List<Life> pods = Stream.generate(() -> {
                    int born = created + random.nextInt(30);
                    int placed = born + random.nextInt(10);
                    return new Life(
                            born,
                            placed,
                            placed + 1 + random.nextInt(90),
                            1 + random.nextInt(4),
                            List.of("", "red").get(random.nextInt(2)));
                })
                .limit(sort == Sort.POD ? 1 : 1 + random.nextInt(12))
                .toList();
        int finished = pods.stream().mapToInt(Life::ended).max().orElseThrow();
        return new Run(name, sort, created, pods, outlive ? Integer.MAX_VALUE : finished + 1 + random.nextInt(20));
    }

    private static Bench play(IntFunction<Stream<Kube>> cluster, BitSet away) {
        Kube namespace = Kube.namespace("ns").label("team", "blue");
        var bench = new Bench().start(namespace);
        Map<String, Kube> known = Map.of();
        for (int second = 1; second <= SECONDS; second++) {
            bench.after(1);
            if (away.get(second)) {
                continue;
            }

            var objects = new LinkedHashMap<String, Kube>();
            cluster.apply(second)
                    .forEach(object ->
                            objects.put(object.json().at("/metadata/uid").asText(), object));
            if (away.get(second - 1)) {
                bench.start(Stream.concat(Stream.of(namespace), objects.values().stream())
                        .toArray(Kube[]::new));
            } else {
                Map<String, Kube> before = known;
                bench.put(objects.entrySet().stream()
                        .filter(object -> !object.getValue().equals(before.get(object.getKey())))
                        .map(Map.Entry::getValue)
                        .toArray(Kube[]::new));
                bench.delete(before.entrySet().stream()
                        .filter(old -> !objects.containsKey(old.getKey()))
                        .map(Map.Entry::getValue)
                        .toArray(Kube[]::new));
                bench.beat();
            }
            known = objects;
        }
        return bench;
    }

    private static Map<Report.Owner, Consumption> byOwner(List<Report.Item> rows) {
        return rows.stream().collect(Collectors.toMap(Report.Item::owner, Report.Item::consumption));
    }

    private static Map<String, JsonNode> meters(Bench bench, Predicate<JsonNode> wanted) {
        return bench.records(Topic.COMPLETIONS).stream()
                .filter(wanted)
                .collect(Collectors.toMap(
                        run -> run.get("id").asText(),
                        run -> run.<ObjectNode>deepCopy()
                                .retain("outcome", "finishedAt", "meteredSince", "resourceSeconds")));
    }
}
