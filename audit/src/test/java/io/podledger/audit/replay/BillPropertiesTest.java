package io.podledger.audit.replay;

import static io.podledger.aggregate.Bench.START;
import static io.podledger.history.report.Report.GroupBy.APPLICATION;
import static io.podledger.history.report.Report.GroupBy.CLUSTER;
import static io.podledger.history.report.Report.GroupBy.NAMESPACE;
import static io.podledger.history.report.Report.GroupBy.NODE;
import static io.podledger.history.report.Report.GroupBy.PARENT;
import static io.podledger.history.report.Report.GroupBy.POD;
import static io.podledger.history.report.Report.GroupBy.TEAM;
import static io.podledger.history.report.Report.GroupBy.TREE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.audit.Logs;
import io.podledger.history.Bills;
import io.podledger.history.Pasts;
import io.podledger.history.report.Report;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A generated cluster, across a midnight at which a month ends, against a plain sum over its pods and nodes. */
class BillPropertiesTest {
    private static final int TICK = 20;
    private static final int FIRST = -60;
    private static final int LAST = 60;
    private static final int NEW_RATES = 17;
    private static final Instant SINCE = START.plusSeconds(FIRST * TICK);
    private static final List<String> CLASSES = List.of("type=spot", "type=on-demand", "plain");
    private static final List<String> TEAMS = List.of("", "", "red", "green");
    private static final String PRICES = """
            currency: EUR
            rates:
              - {from: '%s', node: {type: spot}, cpu: 0.017}
              - {node: {type: spot}, cpu: 0.011, memory: 0.0013}
              - {cpu: 0.034, memory: 0.0045}
            """.formatted(START.plusSeconds(NEW_RATES * TICK));

    private record Node(String name, String nodeClass, int created) {}

    private record Pod(
            String name,
            Job job,
            String team,
            int millicores,
            int mebibytes,
            Node node,
            int created,
            int placed,
            int ended) {
        String payer() {
            return Stream.of(team, job.team, job.parent == null ? "" : job.parent.team, "blue")
                    .filter(one -> !one.isEmpty())
                    .findFirst()
                    .orElseThrow();
        }

        Kube at(int tick) {
            Kube pod = Kube.pod(name, 0)
                    .set(
                            "/spec/containers",
                            "[{name: main, resources: {requests: {cpu: %dm, memory: %dMi}}}]"
                                    .formatted(millicores, mebibytes))
                    .under(job.object())
                    .label("team", team)
                    .created(created * TICK);
            pod = tick < placed ? pod : pod.placed(placed * TICK).classed(node.nodeClass);
            return tick < ended ? pod : pod.ended(ended * TICK);
        }
    }

    private record Job(String name, Job parent, boolean isSet, String team, int created) {
        Kube object() {
            Kube job = (isSet
                            ? Kube.of("jobset.x-k8s.io/v1alpha2", "JobSet", name)
                                    .set("/spec/replicatedJobs", "[]")
                            : Kube.of("batch/v1", "Job", name))
                    .label("team", team)
                    .created(created * TICK);
            return parent == null ? job : job.under(parent.object());
        }
    }

    private final List<Node> nodes = new ArrayList<>();
    private final List<Job> jobs = new ArrayList<>();
    private final List<Pod> pods = new ArrayList<>();

    @Property(seed = "20261229", tries = 25)
    void shouldCostWhatThePodsAndNodesComeToHoweverItIsGrouped(@ForAll long seed, @ForAll boolean withGaps) {
        var random = new Random(seed);
        generate(random);
        Bench bench = play(random, withGaps);
        Bills live = Bills.of(bench, PRICES, null);
        Replay.Result replay = Pasts.closedLater(Replay.run(Logs.of(bench, 0), LedgerConfig.REPLAY, null, null));
        Bills replayed = Bills.of(replay.router(), replay, PRICES, null);
        BigDecimal total = money(nodes.stream()
                .map(node -> rateTicks(node.nodeClass, 16_000, 65_536, node.created, LAST))
                .reduce(BigDecimal.ZERO, BigDecimal::add));

        expect(live.report(SINCE, TEAM), Pod::payer);
        expect(
                live.report(SINCE, TEAM, APPLICATION, NODE),
                pod -> pod.payer() + " " + pod.job.name + " " + pod.node.nodeClass);
        expect(
                live.report(SINCE, TEAM, TREE),
                pod -> pod.payer() + " " + (pod.job.parent == null ? pod.job : pod.job.parent).name);
        expect(replayed.report(SINCE, POD), pod -> pod.payer() + " " + pod.job.name + " " + pod.name);
        for (Report.GroupBy level : List.of(CLUSTER, NAMESPACE, TEAM, APPLICATION, TREE, PARENT, NODE)) {
            for (TimeRange.Step step : Arrays.asList(null, TimeRange.Step.DAY)) {
                for (boolean shareIdle : List.of(false, true)) {
                    Report report = live.report(SINCE, step, null, shareIdle, level);
                    assertThat(new BigDecimal(report.total().cost())).isEqualByComparingTo(total);
                    assertThat(report.items().stream()
                                    .map(row -> new BigDecimal(row.consumption().cost()))
                                    .reduce(BigDecimal.ZERO, BigDecimal::add))
                            .isEqualByComparingTo(total);
                    assertThat(report.items())
                            .noneMatch(row -> row.consumption().resourceSeconds().values().stream()
                                    .anyMatch(seconds -> seconds.startsWith("-")));
                    assertThat(replayed.report(SINCE, step, null, shareIdle, level)
                                    .items())
                            .isEqualTo(report.items());
                    assertThat(report.partial()).isFalse();
                }
            }
        }
    }

    private void expect(Report report, Function<Pod, String> row) {
        var expected = new TreeMap<String, BigDecimal>();
        pods.stream()
                .filter(pod -> pod.placed < LAST)
                .forEach(pod -> expected.merge(
                        row.apply(pod),
                        rateTicks(pod.node.nodeClass, pod.millicores, pod.mebibytes, pod.placed, pod.ended),
                        BigDecimal::add));
        var found = new TreeMap<String, String>();
        report.items().stream()
                .filter(item ->
                        !item.owner().idle() && !item.consumption().cost().equals("0"))
                .forEach(
                        item -> found.put(Bills.nameOf(item), item.consumption().cost()));
        assertThat(found.keySet()).isEqualTo(expected.keySet());
        expected.forEach((name, exact) -> assertThat(new BigDecimal(found.get(name)))
                .as(name)
                .isCloseTo(money(exact), within(new BigDecimal("1e-9"))));
    }

    private static BigDecimal rateTicks(String nodeClass, int millicores, int mebibytes, int from, int until) {
        BigDecimal sum = BigDecimal.ZERO;
        boolean spot = nodeClass.equals("type=spot");
        for (int tick = from; tick < Math.min(until, LAST); tick++) {
            sum = sum.add(new BigDecimal(!spot ? "0.034" : tick < NEW_RATES ? "0.011" : "0.017")
                            .multiply(BigDecimal.valueOf(millicores, 3)))
                    .add(new BigDecimal(spot ? "0.0013" : "0.0045")
                            .multiply(BigDecimal.valueOf(mebibytes).divide(BigDecimal.valueOf(1024))));
        }
        return sum;
    }

    private static BigDecimal money(BigDecimal rateTicks) {
        return rateTicks.divide(BigDecimal.valueOf(3600 / TICK), 9, RoundingMode.HALF_EVEN);
    }

    private void generate(Random random) {
        Stream.of(nodes, jobs, pods).forEach(List::clear);
        for (int i = 0; i < 4; i++) {
            nodes.add(new Node("node" + i, pick(random, CLASSES), i == 0 ? FIRST : random.nextInt(FIRST + 1, 30)));
        }
        for (int i = 0; i < 6; i++) {
            int created = random.nextInt(FIRST + 1, 30);
            Job set = random.nextBoolean() ? new Job("set" + i, null, true, pick(random, TEAMS), created) : null;
            var job = new Job("job" + i, set, false, pick(random, TEAMS), created + random.nextInt(3));
            Stream.of(set, job).filter(Objects::nonNull).forEach(jobs::add);
            for (int left = random.nextInt(1, 6); left > 0; left--) {
                int born = job.created + random.nextInt(10);
                int placed = born + random.nextInt(5);
                pods.add(new Pod(
                        "pod" + pods.size(),
                        job,
                        pick(random, TEAMS),
                        random.nextInt(1, 1500),
                        random.nextInt(1, 3000),
                        pick(
                                random,
                                nodes.stream()
                                        .filter(node -> node.created <= placed)
                                        .toList()),
                        born,
                        placed,
                        placed + random.nextInt(1, 60)));
            }
        }
    }

    /** Within a tick, objects arrive in any order. */
    private Bench play(Random random, boolean withGaps) {
        var away = new BitSet();
        for (int gap = 0; withGaps && gap < 3; gap++) {
            int start = random.nextInt(1, LAST - FIRST - 30);
            away.set(start, start + random.nextInt(1, 25));
        }
        var bench = new Bench();
        bench.now = SINCE;
        bench.start(objects(FIRST, Integer.MIN_VALUE).toArray(Kube[]::new));
        for (int tick = FIRST + 1; tick <= LAST; tick++) {
            bench.after(TICK);
            if (!away.get(tick - FIRST) && away.get(tick - FIRST - 1)) {
                bench.start(objects(tick, Integer.MIN_VALUE).toArray(Kube[]::new));
            } else if (!away.get(tick - FIRST)) {
                List<Kube> changed = objects(tick, tick);
                Collections.shuffle(changed, random);
                bench.put(changed.toArray(Kube[]::new)).beat();
            }
        }
        return bench;
    }

    /** As they are at a tick, those that have changed since another. */
    private List<Kube> objects(int tick, int since) {
        IntPredicate news = time -> time >= since && time <= tick;
        var objects = new ArrayList<>(List.of(Kube.namespace("ns").label("team", "blue")));
        nodes.stream()
                .filter(node -> news.test(node.created))
                .forEach(node -> objects.add(Kube.node(node.name, 16, node.nodeClass)
                        .text("/status/allocatable/memory", "64Gi")
                        .created(node.created * TICK)));
        jobs.stream().filter(job -> news.test(job.created)).forEach(job -> objects.add(job.object()));
        pods.stream()
                .filter(pod -> IntStream.of(pod.created, pod.placed, pod.ended).anyMatch(news))
                .forEach(pod -> objects.add(pod.at(tick)));
        return objects;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
