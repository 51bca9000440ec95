package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/** {@code ingest} and {@code serve} apart, on a broker that is not theirs. */
@MostlyWaits
class SeparateProcessesIT {
    @Test
    void shouldHandOverBetweenIngestersWithoutLosingAChange() {
        ControlPlane plane = ControlPlane.get();
        Tenant ns = plane.namespace("handover");
        ns.pod("a", 1, "");
        String ingest =
                "ingest --namespaces handover --kubeconfig " + plane.kubeconfig() + " " + TestKafka.flags("handover.");
        try (var serve =
                Product.start("serve " + TestKafka.flags("handover.") + " --data-dir " + Shell.directory("data"))) {
            Product.Reply early = serve.request("/v1/namespaces");
            assertThat(early.status()).isEqualTo(503);
            assertThat(early.headers().firstValue("Retry-After")).isPresent();
            assertThat(serve.request("/readyz").status()).isEqualTo(503);
            assertThat(serve.request("/livez").status()).isEqualTo(200);

            try (var older = Product.start(ingest);
                    var newer = Product.start(ingest)) {
                eventually(() ->
                        assertThat(older.metric("podledger_ingest_publishing")).isZero());
                ns.pod("b", 2, "");
                serve.awaitCores(ns.path(), "held", 3);
                assertThat(newer.metric("podledger_ingest_restarts_total")).isZero();

                newer.kill();
                ns.delete("pod/a");
                serve.awaitCores(ns.path(), "held", 2);
                assertThat(older.metric("podledger_ingest_publishing")).isOne();
            }

            Shell.Result impostor =
                    Product.run("ingest --demo --cluster local --listen :0 " + TestKafka.flags("handover."));
            assertThat(impostor.err())
                    .contains("the name local belongs to another cluster")
                    .hasLineCount(1);
        }
    }

    @Test
    void shouldCountAFailedSendAndMakeUpForIt() throws Exception {
        ControlPlane plane = ControlPlane.get();
        Tenant ns = plane.namespace("refused");
        ns.pod("a", 1, "");
        try (var up = Product.start("up --namespaces refused " + TestKafka.flags("refused.") + " --data-dir "
                        + Shell.directory("data") + " --kubeconfig " + plane.kubeconfig());
                Admin admin = Admin.create(TestKafka.client())) {
            // Heartbeats pass, and an event with so many labels does not.
            limitEventSize(admin, 2000);
            String labels = Stream.generate(() -> "k" + UUID.randomUUID() + ": v")
                    .limit(200)
                    .collect(Collectors.joining(", "));
            ns.pod("b", 2, labels);
            eventually(() -> assertThat(
                            up.metric("podledger_ingest_publishes_total", "kind=\"Pod\"", "result=\"failure\""))
                    .isPositive());
            ns.delete("pod/a");
            eventually(() -> assertThat(up.get(ns.path()).at("/freshness/stale").asBoolean())
                    .isTrue());

            limitEventSize(admin, 1_000_000);
            up.awaitCores(ns.path(), "held", 2);
            assertThat(up.metric("podledger_ingest_restarts_total", "reason=\"send\""))
                    .isPositive();
        }
    }

    private static void limitEventSize(Admin admin, int bytes) throws Exception {
        var change = new AlterConfigOp(
                new ConfigEntry("max.message.bytes", String.valueOf(bytes)), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, "refused.events"), List.of(change)))
                .all()
                .get();
    }

    @Test
    void shouldAddUpInEveryAnswerWhileEventsFlow() throws IOException {
        Path churn = Shell.directory("churn").resolve("watch.json");
        var random = new Random(7);
        Files.write(
                churn,
                IntStream.range(0, 10_000)
                        .mapToObj(i -> """
                {"apiVersion":"v1","kind":"Pod","metadata":{"name":"p%d"},\
                "spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":"%dm"}}}]}}""".formatted(random.nextInt(30), 1 + random.nextInt(4000)))
                        .toList());
        Path first = Files.write(
                churn.resolveSibling("first.json"), Files.readAllLines(churn).subList(0, 1));
        try (var serve =
                        Product.start("serve " + TestKafka.flags("churn.") + " --data-dir " + Shell.directory("data"));
                var opening = Product.start("ingest --from " + first + " " + TestKafka.flags("churn."))) {
            eventually(() -> serve.get("/v1/namespaces/default"));
            opening.kill();
            long last = Product.run("usage -o json --from " + churn)
                    .json()
                    .at("/items/0/held/requests.millicpu")
                    .asLong();
            var totals = new HashSet<Long>();
            try (var flowing = Product.launch("ingest --from " + churn + " " + TestKafka.flags("churn."))) {
                await().pollInterval(Duration.ofMillis(1))
                        .atMost(Product.PATIENCE)
                        .until(() -> {
                            JsonNode namespace = serve.get("/v1/namespaces?namespace=default")
                                    .at("/items/0");
                            long total = namespace.at("/held/requests.millicpu").asLong();
                            assertThat(namespace
                                            .get("applications")
                                            .valueStream()
                                            .mapToLong(row -> row.at("/held/requests.millicpu")
                                                    .asLong())
                                            .sum())
                                    .isEqualTo(total);
                            totals.add(total);
                            return total == last;
                        });
                assertThat(flowing.log()).doesNotContain("broke off");
            }
            assertThat(totals).as("states seen on the way").hasSizeGreaterThan(3);
        }
    }
}
