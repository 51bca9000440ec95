package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.topics.TopicSetup;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What belongs to the installation, and not to whichever of its processes started last. */
class InstallationIT {
    private static final String FILE = " --from ../examples/nightly-etl.yaml ";

    @Test
    void shouldKeepAClusterUnderOneNameAtATime() {
        ControlPlane plane = ControlPlane.second();
        plane.namespace("named").pod("a", 1, "");
        String kafka = TestKafka.flags("named.");
        String ingest =
                "ingest --listen 127.0.0.1:0 --kubeconfig " + plane.kubeconfig() + " " + kafka + " --namespaces ";
        Product.start(ingest + "named --cluster prod").stop();

        assertRefused(ingest + "named,default --cluster production", "is in the books as prod", "billed twice");
        Product.start(ingest + "default --cluster beside").stop();
        assertRefused(ingest + "default,named --cluster beside", "is in the books as prod");

        Product.run("forget prod " + kafka).output();
        Product.start(ingest + "named --cluster production").stop();
        Product.run("forget production " + kafka).output();
        assertRefused(ingest + "named --cluster prod", "is in the books as production");
    }

    @Test
    void shouldLetNoIngesterTakeOverWithOtherSettingsByMistake() {
        String ingest = "ingest --listen 127.0.0.1:0" + FILE + TestKafka.flags("labels.");
        try (var first = Product.start(ingest)) {
            assertRefused(
                    ingest + " --team-label owner --keep-labels app",
                    "another --team-label and --keep-labels",
                    "--change-settings");
            assertThat(first.metric("podledger_ingest_restarts_total")).isZero();

            try (var meant = Product.start(ingest + " --team-label owner --change-settings")) {
                assertThat(meant.metric("podledger_ingest_publishing")).isOne();
                eventually(() ->
                        assertThat(first.request("/readyz").body()).contains("stands by with another --team-label"));
            }
        }
        try (var restarted = Product.start(ingest + " --team-label squad")) {
            assertThat(restarted.metric("podledger_ingest_publishing")).isOne();
        }
    }

    @Test
    void shouldShortenTheHistoryOnlyOnPurpose() {
        String kafka = TestKafka.flags("days.");
        String serve = "serve --listen 127.0.0.1:0 --data-dir " + Shell.directory("data") + " " + kafka;
        Product.start(serve + " --history-days 500").stop();
        Product.start(serve).stop();

        assertRefused(serve + " --history-days 499", "keeps 500 days", "--change-settings");
        assertRefused("rebuild --history-days 1 " + kafka, "keeps 500 days");

        Product.start(serve + " --history-days 7 --change-settings").stop();
        assertRefused(serve + " --history-days 6", "keeps 7 days");
        assertThat(TestKafka.read(TestKafka.brokers(), "days.ingesters")).isNotEmpty();
    }

    @Test
    void shouldSayWhileInstancesHaveDifferentPrices(@TempDir Path folder) throws IOException {
        String kafka = TestKafka.flags("prices.");
        String rates = "{currency: EUR, rates: [{cpu: %s, memory: 0}]}";
        Path own = Files.writeString(folder.resolve("own"), rates.formatted(1));
        Path other = Files.writeString(folder.resolve("other"), rates.formatted(2));
        try (var one = Product.start("up" + FILE + kafka + " --prices " + own);
                var two = Product.start(
                        "serve " + kafka + " --data-dir " + Shell.directory("data") + " --prices " + other)) {
            for (Product instance : List.of(one, two)) {
                eventually(() -> assertThat(
                                instance.get("/v1/status").path("problems").toString())
                        .contains("different --prices", URI.create(two.url()).getAuthority())
                        .doesNotContain("--teams"));
                eventually(() -> assertThat(
                                instance.get("/v1/report?since=1h").get("notes").toString())
                        .contains("different --prices"));
            }

            Files.writeString(other, "# The same, saved otherwise.\n" + rates.formatted("1.0"));
            eventually(() -> assertThat(one.get("/v1/status").path("problems")).isEmpty());
            eventually(
                    () -> assertThat(one.get("/v1/report?since=1h").get("notes").toString())
                            .doesNotContain("--prices"));
        }
    }

    @Test
    void shouldNameATransactionThatHoldsConsumersUp() throws Exception {
        var config = new HashMap<>(TestKafka.client());
        config.putAll(Map.of("transactional.id", "left-open", "transaction.timeout.ms", 600_000));
        try (var up = Product.start("up" + FILE + TestKafka.flags("open."));
                var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("open.completions", 2, "k", "v")).get();

            eventually(() -> assertThat(up.get("/v1/status").path("problems").toString())
                    .contains("a transaction is hanging on open.completions-2 at offset 0,"));
            assertThat(Product.run("status --server " + up.url()).exit()).isEqualTo(3);

            producer.abortTransaction();
            eventually(() -> assertThat(up.get("/v1/status").path("problems")).isEmpty());
        }
    }

    private static void assertRefused(String arguments, String... words) {
        try (var refused = Product.launch(Product.command(arguments))) {
            assertThat(refused.awaitExit()).as(refused::log).isEqualTo(2);
            assertThat(refused.log()).contains(words);
        }
    }

    @Test
    void shouldNotShortenAHistoryWhoseLengthWasNeverRecorded() throws Exception {
        String kafka = TestKafka.flags("older.");
        Product.start("up --demo --history-days 400 " + kafka).stop();
        try (var admin = Admin.create(TestKafka.client())) {
            admin.deleteTopics(List.of("older.ingesters")).all().get();
            eventually(() -> assertThat(admin.listTopics().names().get()).doesNotContain("older.ingesters"));
        }
        TopicSetup.prepare(TestKafka.client(), "older.", null, null);

        assertRefused("rebuild --history-days 1 " + kafka, "days of history, and --history-days 1 would delete");
        assertRefused(
                "serve --listen 127.0.0.1:0 --history-days 1 " + kafka + " --data-dir " + Shell.directory("data"),
                "would delete");
        assertThat(TestKafka.read(TestKafka.brokers(), "older.ingesters")).isEmpty();
    }
}
