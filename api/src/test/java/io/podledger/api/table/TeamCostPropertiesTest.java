package io.podledger.api.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.api.route.Question;
import io.podledger.history.Bills;
import io.podledger.history.Pasts;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.model.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated nodes and pods across a midnight, against a sum in doubles that knows nothing of spans. */
class TeamCostPropertiesTest {
    private static final int TICK = 20;
    private static final int TICKS = 30;
    private static final Instant SINCE = Bench.START.minusSeconds(TICK * TICKS / 2);
    private static final String PRICES =
            "{currency: EUR, rates: [{node: {type: whole}, hourly: 40.97}, {cpu: 0.034, nvidia.com/gpu: 2.1}]}";
    private static final List<String> TYPES = List.of("cpu", "sliced", "whole");
    private static final List<String> RESOURCES = List.of("cpu", "nvidia.com/gpu");

    private record Pod(
            String name, String namespace, String team, String type, int cores, int gpus, int from, int until) {
        double costOf(String resource) {
            return rate(type, resource) * (resource.equals("cpu") ? cores : gpus) * (until - from) * TICK / 3600;
        }

        Kube object() {
            return Kube.pod(name, 0)
                    .in(namespace)
                    .label("team", team)
                    .set(
                            "/spec/containers",
                            "[{name: main, resources: {requests: {cpu: %d, nvidia.com/gpu: %d}}}]"
                                    .formatted(cores, gpus))
                    .placed(0)
                    .classed("type=" + type);
        }
    }

    @ParameterizedTest
    @CsvSource({"whole, cpu, 0.333333", "sliced, whole, 0.083333"})
    void shouldGiveEachHourOnceInFocusWhereOnlySomeHaveARate(String priced, String unpriced, String cardHours) {
        Bills bills = Bills.of(
                play(List.of(
                        new Pod("a", "ns", "ml", priced, 6, 2, 0, TICKS),
                        new Pod("b", "ns", "ml", unpriced, 12, 1, 0, TICKS))),
                "{currency: EUR, rates: [{node: {type: %s}, cpu: 1, nvidia.com/gpu: 2}]}".formatted(priced),
                null);
        Report.Request request = new Question(
                        Map.of("since", SINCE.toString(), "team", "ml", "groupBy", "team", "basis", "placed"))
                .report(SINCE, false);
        JsonNode report = Json.tree(ReportQueries.report(Pasts.of(bills.router(), bills.history()), request));

        assertThat(FocusTable.of(report).items())
                .map(charge -> charge.get("x_Resource").asText() + " "
                        + charge.get("PricingQuantity").asText() + " " + charge.get("x_Unpriced"))
                .containsExactlyInAnyOrder(
                        "cpu 1 false",
                        "cpu 2 true",
                        "nvidia.com/gpu " + cardHours + " false",
                        "nvidia.com/gpu 0.166667 true");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void shouldChargeATeamTheSameUnderEveryStepGroupingAndFormat(long seed) {
        var random = new Random(seed);
        List<Pod> pods = IntStream.range(0, 8)
                .mapToObj(i -> {
                    String type = TYPES.get(random.nextInt(seed % 2 == 0 ? 3 : 2));
                    int from = random.nextInt(TICKS - 1);
                    return new Pod(
                            "p" + i,
                            i < 2 ? "system" : "ns" + random.nextInt(2),
                            "team" + random.nextInt(3),
                            type,
                            random.nextInt(1, 5),
                            type.equals("cpu") ? 0 : random.nextInt(2),
                            from,
                            random.nextInt(from + 1, TICKS + 1));
                })
                .toList();
        Bills bills = Bills.of(play(pods), PRICES, null);
        Map<String, Double> expected = plainSum(pods);
        double nodes = TYPES.stream()
                .mapToDouble(type -> nodeCost(type, "cpu") + nodeCost(type, "nvidia.com/gpu"))
                .sum();

        for (String step : List.of("", "hour", "month")) {
            for (String groupBy : List.of("team", "node,team", "team,pod")) {
                Report.Request request = new Question(Map.of(
                                "since",
                                SINCE.toString(),
                                "step",
                                step,
                                "groupBy",
                                groupBy,
                                "basis",
                                "placed",
                                "shareIdle",
                                "true",
                                "shareNamespaces",
                                "system"))
                        .report(SINCE, false);
                JsonNode report = Json.tree(ReportQueries.report(Pasts.of(bills.router(), bills.history()), request));

                assertThat(report.at("/total/cost").asDouble()).isCloseTo(nodes, within(1e-9));
                for (Map<String, Double> found : List.of(
                        byTeam(ReportTable.of(report), "team", "cost"),
                        byTeam(FocusTable.of(report), "Tags", "BilledCost"))) {
                    assertThat(found.keySet()).isEqualTo(expected.keySet());
                    expected.forEach((team, cost) -> assertThat(found.get(team))
                            .as("%s by %s, %s", team, groupBy, step)
                            .isCloseTo(cost, within(1e-7)));
                }
            }
        }
    }

    private static Map<String, Double> plainSum(List<Pod> pods) {
        var costs = new HashMap<Pod, Double>();
        var teams = new HashMap<String, Double>();
        for (String type : TYPES) {
            for (String resource : RESOURCES) {
                List<Pod> users =
                        pods.stream().filter(pod -> pod.costOf(resource) > 0).toList();
                List<Pod> here =
                        users.stream().filter(pod -> pod.type.equals(type)).toList();
                List<Pod> payers = here.isEmpty() ? users : here;
                double idle = nodeCost(type, resource)
                        - here.stream().mapToDouble(pod -> pod.costOf(resource)).sum();
                double used =
                        payers.stream().mapToDouble(pod -> pod.costOf(resource)).sum();
                here.forEach(pod -> costs.merge(pod, pod.costOf(resource), Double::sum));
                payers.forEach(pod -> costs.merge(pod, idle * pod.costOf(resource) / used, Double::sum));
                if (payers.isEmpty() && idle > 0) {
                    teams.merge("idle", idle, Double::sum);
                }
            }
        }
        List<Pod> rest =
                pods.stream().filter(pod -> !pod.namespace.equals("system")).toList();
        ToDoubleFunction<Pod> own =
                pod -> RESOURCES.stream().mapToDouble(pod::costOf).sum();
        double shared = pods.stream()
                .filter(pod -> !rest.contains(pod))
                .mapToDouble(costs::get)
                .sum();
        rest.forEach(pod -> teams.merge(
                pod.team,
                costs.get(pod)
                        + shared
                                * own.applyAsDouble(pod)
                                / rest.stream().mapToDouble(own).sum(),
                Double::sum));
        return teams;
    }

    private static double rate(String type, String resource) {
        double listed = resource.equals("cpu") ? 0.034 : 2.1;
        return type.equals("whole")
                ? listed * 40.97 / (32 * 0.034 + 8 * 2.1)
                : type.equals("sliced") && !resource.equals("cpu") ? listed / 4 : listed;
    }

    private static double nodeCost(String type, String resource) {
        return rate(type, resource) * (resource.equals("cpu") ? 32 : type.equals("cpu") ? 0 : 8) * TICKS * TICK / 3600;
    }

    private static Bench play(List<Pod> pods) {
        var bench = new Bench();
        bench.now = SINCE;
        bench.start(TYPES.stream()
                .map(type -> Kube.node(type, 32, "type=" + type)
                        .set("/status/allocatable", type.equals("cpu") ? "{cpu: 32}" : "{cpu: 32, nvidia.com/gpu: 8}")
                        .label("nvidia.com/gpu.replicas", type.equals("sliced") ? "4" : "1"))
                .toArray(Kube[]::new));
        IntStream.range(0, TICKS).forEach(tick -> {
            pods.stream().filter(pod -> pod.until == tick).forEach(pod -> bench.delete(pod.object()));
            pods.stream().filter(pod -> pod.from == tick).forEach(pod -> bench.put(pod.object()));
            bench.live(TICK);
        });
        return bench;
    }

    private static Map<String, Double> byTeam(Table table, String team, String cost) {
        Map<String, Column> columns =
                table.columns().stream().collect(Collectors.toMap(Column::name, column -> column));
        var sums = new HashMap<String, Double>();
        table.items()
                .forEach(row -> sums.merge(
                        columns.get(team)
                                .exact()
                                .apply(row)
                                .replaceFirst(".*(team\\d).*", "$1")
                                .replaceFirst("^(\\(idle\\))?$", "idle"),
                        Double.valueOf(columns.get(cost).exact().apply(row)),
                        Double::sum));
        return sums;
    }
}
