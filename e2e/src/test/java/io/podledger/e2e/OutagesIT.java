package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Broker;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.e2e.support.WrongClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

/** A real cluster goes on while ingest, Kafka or the clock does not. */
@MostlyWaits
class OutagesIT {
    private final ControlPlane plane = ControlPlane.get();

    @Test
    void shouldBillWhatKubernetesSaysOfTheTimeThatUpWasStopped() {
        Tenant ns = plane.namespace("outage");
        ns.pod("ends", 64, "");
        Path data = Shell.directory("data");
        String command = "up --namespaces outage --data-dir " + data + " --kubeconfig " + plane.kubeconfig();
        Instant opened;
        try (var up = Product.start(command)) {
            up.awaitCores(ns.path(), "held", 64);
            opened = Instant.parse(up.get(ns.path()).get("changedAt").asText());
            up.stop();
            assertIsQuiet(up);
        }
        Instant finished = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        await().until(() -> Instant.now().isAfter(finished));
        ns.status(
                "pod/ends",
                "{phase: Succeeded, containerStatuses: [{name: c, image: i, imageID: i, ready: false, restartCount: 0, state: {terminated: {exitCode: 0, finishedAt: '"
                        + finished + "'}}}]}");
        ns.pod("begins", 1, "");
        Instant created = Instant.parse(plane.client()
                .pods()
                .inNamespace("outage")
                .withName("begins")
                .get()
                .getMetadata()
                .getCreationTimestamp());
        assertThat(Product.run("rebuild --data-dir " + data + " -o csv").output())
                .endsWith("\n0,0,0,0\n");

        try (var up = Product.start(command)) {
            JsonNode run = up.get("/v1/completions").at("/items/0");
            Instant since = Instant.parse(run.get("meteredSince").asText());
            assertThat(since).isBeforeOrEqualTo(opened);
            assertThat(run.at("/resourceSeconds/requests.millicpu").asLong())
                    .isEqualTo(64 * Duration.between(since, finished).toMillis());
            JsonNode report = up.get("/v1/report?groupBy=application&since=" + created);
            assertThat(report.at("/items/0/resourceSeconds/requests.millicpu").asLong())
                    .isEqualTo(Duration.between(
                                    created, Instant.parse(report.get("until").asText()))
                            .toMillis());
            assertThat(report.at("/coverage/0/corrections/0/cause").asText()).isEqualTo("gap");

            Shell.Result strict = Product.run("report --strict -o csv --since " + created + " --server " + up.url());
            assertThat(strict.exit()).isEqualTo(3);
            assertThat(strict.out()).containsPattern(",blindShare,partial,origin\n.*,(1|0\\.\\d+),false,kubernetes\n");
            assertThat(strict.err()).contains("was last corrected at");
            assertThat(Product.run("verify --bootstrap-server " + up.brokers()).output())
                    .startsWith("Verified");
            up.stop();
            assertIsQuiet(up);
        }
    }

    @Test
    void shouldLoseNoRunWhileKafkaIsAway() {
        Tenant ns = plane.namespace("brokerless");
        Path logs = Shell.directory("broker");
        try (var broker = Broker.start(logs);
                var up = Product.start("up --namespaces brokerless --bootstrap-server " + broker.brokers()
                        + " --data-dir " + Shell.directory("data") + " --kubeconfig " + plane.kubeconfig())) {
            broker.kill();
            Instant killed = Instant.now();
            ns.pod("brief", 4, "");
            ns.status("pod/brief", "{phase: Succeeded}");
            ns.delete("pod/brief");
            eventually(() -> assertThat(up.request("/readyz").body())
                    .contains("Kafka is taking none of ingest's events", "does not answer; serve waits for it"));
            assertThat(up.get("/v1/status").get("problems").toString()).contains("does not answer");
            // Longer than a producer waits by default.
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Duration.between(killed, Instant.now()).toSeconds() > 45);

            try (var again = Broker.start(logs)) {
                eventually(() -> assertThat(TestKafka.values(again.brokers(), "podledger.completions", ""))
                        .extracting(run -> run.get("outcome").asText() + " " + run.get("blindShare"))
                        .containsExactly("succeeded 0"));
                assertThat(up.log())
                        .containsOnlyOnce("Kafka is taking no events")
                        .containsOnlyOnce("does not answer; serve waits");
            }
        }
    }

    @Test
    void shouldKeepTheRightTimeWhileItsClockIsWrong() throws IOException {
        Tenant ns = plane.namespace("clock");
        Path ahead = Shell.directory("clock").resolve("ahead");
        try (var ingest = WrongClock.launch(
                        ahead,
                        "ingest --namespaces clock --kubeconfig " + plane.kubeconfig() + " "
                                + TestKafka.flags("clock."))
                .awaitReady()) {
            Files.createFile(ahead);
            eventually(() -> assertThat(ingest.request("/readyz").body()).contains("clock has leapt"));
            ns.pod("p", 1, "");
            eventually(() -> assertThat(TestKafka.values(TestKafka.brokers(), "clock.events", "local/clock")
                            .toString())
                    .contains("\"name\":\"p\""));
            Files.delete(ahead);
            eventually(() -> assertThat(ingest.request("/readyz").body()).isEqualTo("ok\n"));

            assertThat(TestKafka.values(TestKafka.brokers(), "clock.events", ""))
                    .allSatisfy(event -> assertThat(
                                    Instant.parse(event.get("observedAt").asText()))
                            .isBefore(Instant.now()));
        }
    }

    private static void assertIsQuiet(Product up) {
        assertThat(up.log()).doesNotContain(" ERROR ", "\tat ");
    }
}
