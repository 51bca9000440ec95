package io.podledger.aggregate.sync;

import static io.podledger.aggregate.Batch.RAY_CLUSTER;
import static io.podledger.aggregate.Batch.RAY_JOB;
import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindStatus;
import io.podledger.model.span.Span;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After a short stall, the backlogs of a tree's watches arrive in any order. This tries them all. */
class WatchOrderTest {
    private static final int MILLIS_APART = 100;

    private static final Kube JOB = RAY_JOB.created(0);
    private static final Kube CLUSTER = owned(RAY_CLUSTER.named("cluster"), JOB);
    private static final Kube HEAD = owned(pod("head", 1), CLUSTER);
    private static final Kube WORKER = owned(pod("worker", 10), CLUSTER);

    private enum Change {
        JOB_MADE,
        JOB_ENDED,
        CLUSTER_MADE,
        CLUSTER_GONE,
        HEAD_MADE,
        WORKER_MADE,
        WORKER_GONE,
        HEAD_GONE;

        Kube object() {
            return switch (this) {
                case JOB_MADE -> JOB;
                case JOB_ENDED -> JOB.set("/status", "{jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}");
                case CLUSTER_MADE, CLUSTER_GONE -> CLUSTER;
                case HEAD_MADE, HEAD_GONE -> HEAD;
                case WORKER_MADE, WORKER_GONE -> WORKER;
            };
        }
    }

    @ParameterizedTest
    @CsvSource({"true,", "false,ml"})
    void shouldGiveEveryPodToItsJobInEveryOrder(boolean jobIsSeenToRun, String team) {
        List<List<Change>> orders = merges(List.of(
                jobIsSeenToRun ? List.of(Change.JOB_MADE, Change.JOB_ENDED) : List.of(Change.JOB_ENDED),
                List.of(Change.CLUSTER_MADE, Change.CLUSTER_GONE),
                List.of(Change.HEAD_MADE, Change.WORKER_MADE, Change.WORKER_GONE, Change.HEAD_GONE)));

        assertThat(orders).hasSize(jobIsSeenToRun ? 420 : 105);
        orders.forEach(order -> check(order, team));
    }

    private static void check(List<Change> order, String team) {
        Bench bench = new Bench().start(namespace("ns"));
        boolean blind = !order.contains(Change.JOB_MADE);
        if (blind) {
            bench.report(JOB.read().kind(), KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now));
        }
        for (Change change : order) {
            bench.now = bench.now.plusMillis(MILLIS_APART);
            if (change.name().endsWith("GONE")) {
                bench.delete(change.object());
            } else if (team != null && change.name().startsWith("JOB")) {
                bench.put(change.object().label("team", team));
            } else {
                bench.put(change.object());
            }
        }

        assertThat(bench.completionsOf(JOB)).as("%s", order).hasSize(1);
        JsonNode run = bench.completionsOf(JOB).get(0);
        int end = order.indexOf(Change.JOB_ENDED);
        boolean tied = order.indexOf(Change.CLUSTER_MADE) < end && order.indexOf(Change.HEAD_MADE) < end;
        assertThat(run.get("blindShare").asDouble()).as("%s", order).isEqualTo(tied && !blind ? 0 : 1);
        assertThat(new BigDecimal(run.at("/resourceSeconds/requests.millicpu").asText("0")))
                .as("%s", order)
                .isEqualByComparingTo(BigDecimal.valueOf(tied ? millicoreSeconds(order, end) : 0));
        for (var by : Map.of(SpanSums.By.TREE, "job", SpanSums.By.TEAM, String.valueOf(team))
                .entrySet()) {
            Map<String, Amount> held = new SpanSums(bench).milliseconds(by.getKey(), Span.Type::holds);
            assertThat(held).as("%s", order).containsOnlyKeys(by.getValue());
            assertThat(held.get(by.getValue()).get(Amount.CPU).longValueExact())
                    .as("%s", order)
                    .isEqualTo(1000 * millicoreSeconds(order, order.size()));
        }
    }

    /** Of both pods, up to that place in the order. */
    private static long millicoreSeconds(List<Change> order, int end) {
        int head = Math.min(end, order.indexOf(Change.HEAD_GONE)) - order.indexOf(Change.HEAD_MADE);
        int worker = Math.min(end, order.indexOf(Change.WORKER_GONE)) - order.indexOf(Change.WORKER_MADE);
        return (Math.max(0, head) + 10L * Math.max(0, worker)) * MILLIS_APART;
    }

    /** Every order that keeps each watch's own. */
    private static List<List<Change>> merges(List<List<Change>> watches) {
        var orders = new ArrayList<List<Change>>();
        for (List<Change> first : watches) {
            if (!first.isEmpty()) {
                merges(watches.stream()
                                .map(watch -> watch.equals(first) ? first.subList(1, first.size()) : watch)
                                .toList())
                        .forEach(rest -> orders.add(Stream.concat(Stream.of(first.get(0)), rest.stream())
                                .toList()));
            }
        }
        return orders.isEmpty() ? List.of(List.of()) : orders;
    }

    private static Kube owned(Kube object, Kube owner) {
        return object.created(0)
                .under(owner)
                .text(
                        "/metadata/ownerReferences/0/uid",
                        owner.json().at("/metadata/uid").asText());
    }
}
