package io.podledger.history.past;

import static io.podledger.aggregate.Bench.START;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.history.Pasts;
import io.podledger.history.past.ChangeQueries.Order;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ChangesTest {
    private final Bench bench = new Bench();

    @Test
    void shouldNameEachChangeOfAnApplicationAndOfAQuota() {
        Kube first = Kube.pod("a", 1).ofDeployment("web");
        Kube second = Kube.pod("b", 4).ofDeployment("web");
        bench.start(Kube.quota("cpu: 10"))
                .live(1)
                .put(first)
                .live(1)
                .put(second)
                .live(1)
                .put(Kube.quota("cpu: 8").set("/status/used", "{cpu: 5}"))
                .live(1)
                .put(Kube.quota("cpu: 8").set("/status/used", "{cpu: 4}"))
                .delete(first)
                .live(1)
                .delete(second)
                .live(1)
                .delete(Kube.quota("cpu: 8"));

        assertThat(changes(0, 6, Order.TIME, Paging.ALL).page().items())
                .map(ChangesTest::describe)
                .containsExactly(
                        "1 web STARTED 1000",
                        "2 web GREW 4000",
                        "3 q SHRANK -2000",
                        "4 web SHRANK -1000",
                        "5 web ENDED -4000",
                        "6 q ENDED -8000");
        assertThat(changes(0, 4, Order.CPU, new Paging(1, null)).page().items())
                .map(ChangesTest::describe)
                .containsExactly("2 web GREW 4000");
    }

    @Property(seed = "17", tries = 20)
    void shouldAddUpToTheDifferenceAndShowQuotasAsTheyStood(@ForAll long seed) {
        var random = new Random(seed);
        Bench own = new Bench().start(Kube.namespace("ns"));
        var stood = new ArrayList<JsonNode>();
        for (int second = 0; second < 120; second++) {
            Kube pod = Kube.pod("p" + random.nextInt(6), random.nextInt(1, 4000) + "m")
                    .ofDeployment("web" + random.nextInt(2))
                    .text("/spec/priorityClassName", random.nextBoolean() ? "high" : "low");
            Kube plain = Kube.quota("cpu: " + random.nextInt(20)
                            + ", count/pods: 9, count/sparkapplications.sparkoperator.k8s.io: 3")
                    .set("/status/used", "{cpu: " + random.nextInt(9000) + "m}");
            Kube scoped = Kube.quota("requests.cpu: 7, pods: 3")
                    .named("high")
                    .set(
                            "/spec/scopeSelector",
                            "{matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}");
            Kube object = List.of(pod, pod, pod, pod, plain, scoped, Kube.spark("etl", random.nextInt(1, 4)))
                    .get(random.nextInt(7));
            stood.add((random.nextInt(4) == 0 ? own.delete(object) : own.put(object)).namespace());
            own.live(1);
        }

        for (int second = 0; second < stood.size(); second++) {
            assertThat(Json.tree(new PastQueries(Pasts.of(own), START.plusSeconds(second)).namespace(Bench.NS))
                            .get("quotas"))
                    .isEqualTo(stood.get(second).get("quotas"));
        }
        int since = random.nextInt(60);
        int until = since + random.nextInt(1, 60);
        var all = new ArrayList<ChangeQueries.Change>();
        for (String next = ""; next != null; ) {
            Page<ChangeQueries.Change> page = ChangeQueries.changes(
                            Pasts.of(own),
                            Bench.NS,
                            START.plusSeconds(since),
                            START.plusSeconds(until),
                            List.of(Order.values()).get((int) (seed & 3)),
                            Paging.parse("7", next))
                    .page();
            all.addAll(page.items());
            next = page.next();
        }
        Map.<String, Function<ChangeQueries.Change, Amount>>of(
                        "held", ChangeQueries.Change::held, "committed", ChangeQueries.Change::committed)
                .forEach((figure, of) -> assertThat(
                                all.stream().map(of).reduce(amount(stood.get(since), figure), Amount::plus))
                        .isEqualTo(amount(stood.get(until), figure)));
    }

    private ChangeQueries.Changes changes(int since, int until, Order order, Paging paging) {
        return ChangeQueries.changes(
                Pasts.of(bench), Bench.NS, START.plusSeconds(since), START.plusSeconds(until), order, paging);
    }

    private static Amount amount(JsonNode namespace, String figure) {
        return Json.MAPPER.convertValue(namespace.get(figure), Amount.class);
    }

    private static String describe(ChangeQueries.Change change) {
        return Duration.between(START, change.at()).toSeconds() + " "
                + change.application().name() + " " + change.change() + " "
                + (change.hard() == null ? change.held() : change.hard()).get(Amount.CPU);
    }
}
