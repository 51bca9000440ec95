package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Guide;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.history.table.Database;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each guide of the manual as it is written, and the worked example of its concepts. */
class GuidesIT {
    private static final String POD =
            "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'%s','namespace':'%s','uid':'%1$s',%s},'spec':{'nodeName':'n','containers':[{'name':'c','resources':{'requests':{'cpu':%d,'memory':'4Gi'}}}]},'status':{%s}}";
    private static final String RUNNING = "'phase':'Running'";

    private static Product demo;

    @BeforeAll
    static void start() {
        demo = Product.start("up --demo");
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(demo).ifPresent(Product::close);
    }

    @Test
    void shouldGateAPipeline() throws IOException {
        onDemo("gate-a-pipeline").followToEnd();
    }

    @Test
    void shouldFindWhyAJobDoesNotStart() throws IOException {
        onDemo("job-does-not-start").followToEnd();
    }

    @Test
    void shouldWriteAConsumerThatReportsEachFailureOnce() throws IOException {
        Guide guide = onDemo("write-a-consumer").set("KAFKA", demo.brokers());
        guide.step();
        List<String> known = demo.get("/v1/completions?outcome=failed")
                .get("items")
                .valueStream()
                .map(run ->
                        run.get("namespace").asText() + "/" + run.get("name").asText() + " failed")
                .toList();

        String first = guide.step();

        assertThat(first).contains(known);
        assertThat(Shell.run("", guide.shell("python3 failures.py $KAFKA")).output())
                .doesNotContain(first.lines().toArray(String[]::new));
    }

    @Test
    void shouldQueryThePast() throws IOException {
        Guide guide = onDemo("query-the-past");
        guide.followToEnd();

        try (Database database = Database.temporary();
                Session session = database.session()) {
            session.execute("SET file_search_path = '" + guide.directory() + "'");
            assertThat(guide.queries("read_parquet"))
                    .hasSize(3)
                    .allSatisfy(query -> assertThat(session.list(Sql.of(query), row -> row.getString(1)))
                            .hasSizeGreaterThan(2));
        }
    }

    @Test
    void shouldCloseAMonth() throws IOException {
        Guide guide = new Guide("close-a-month").set("MONTH", "2026-03");
        try (var producer = producer()) {
            var played = new PlayedIngest(
                    PlayedIngest.to(producer), "month.", 1, "prod", Instant.parse("2026-02-28T22:00:00Z"));
            played.play(
                    "{'apiVersion':'v1','kind':'Node','metadata':{'name':'n'},'status':{'allocatable':{'cpu':16,'memory':'64Gi'}}}");
            played.play(POD, "a", "ml", "'labels':{'team':'ml'}", 4, RUNNING);
            played.play(POD, "b", "ml", "'labels':{'team':'ML'}", 2, RUNNING);
            played.play(POD, "c", "legacy", "'labels':{}", 1, RUNNING);
            played.play(POD, "d", "kube-system", "'labels':{'team':'ops'}", 1, RUNNING);
            while (played.now().isBefore(Instant.parse("2026-04-01T00:00:00Z"))) {
                played.pass(Event.MAX_SILENCE.minusSeconds(1));
            }
            // The month's events are on this Kafka, and there is no cluster to follow.
            String serve = guide.followToService().replace(" up ", " serve ") + " --data-dir data --listen :0 "
                    + TestKafka.flags("month.");
            try (Product server = Product.launch(guide.shell("exec " + serve)).awaitReady()) {
                played.awaitCaughtUp(server);
                guide.set("PODLEDGER_SERVER", server.url());
                assertThat(guide.step()).contains("ML", "unattributed");
                guide.step();
                eventually(() -> assertThat(server.get("/v1/teams").findValuesAsText("team"))
                        .contains("web"));
                assertThat(guide.step()).doesNotContain("ML", "unattributed");
                assertThat(guide.step())
                        .contains("team-ml.html", "team-web.html", "statement.csv", "focus.csv", "statement.json");
                guide.followToEnd();
            }
        }
    }

    @Test
    void shouldBookAGapAsTheConceptsSay() {
        try (var producer = producer()) {
            var played = new PlayedIngest(
                    PlayedIngest.to(producer), "gap.", 1, "prod", Instant.parse("2026-03-01T09:00:00Z"));
            String created = "'creationTimestamp':'2026-03-01T%s:00Z'";
            played.play(POD, "web", "etl", created.formatted("09:00"), 2, RUNNING);
            played.play(POD, "extract", "etl", created.formatted("09:00"), 4, RUNNING);
            IntStream.range(0, 360).forEach(beat -> played.pass(Duration.ofSeconds(10)));
            played.lose(GroupKind.POD, Duration.ofMinutes(30));

            played.play(
                    POD,
                    "extract",
                    "etl",
                    created.formatted("09:00"),
                    4,
                    "'phase':'Succeeded','containerStatuses':[{'name':'c','state':{'terminated':{'exitCode':0,'finishedAt':'2026-03-01T10:15:00Z'}}}]");
            played.play(POD, "load", "etl", created.formatted("10:20"), 6, RUNNING);
            played.regain(GroupKind.POD);
            IntStream.range(0, 200).forEach(beat -> played.pass(Duration.ofSeconds(10)));

            try (Product serve =
                    Product.start("serve " + TestKafka.flags("gap.") + " --data-dir " + Shell.directory("data"))) {
                played.awaitCaughtUp(serve);
                JsonNode report = serve.get("/v1/report?since=2026-03-01T09:00Z&until=2026-03-01T11:00Z&groupBy=pod");

                assertThat(report.get("items")
                                .valueStream()
                                .map(row -> row.get("pod").asText() + " "
                                        + row.get("coreHours").asText()))
                        .containsExactlyInAnyOrder("web 4", "extract 5", "load 4");
                assertThat(report.get("blindShare").asDouble()).isCloseTo(0.25, within(0.001));
            }
        }
    }

    private static Guide onDemo(String name) throws IOException {
        Guide guide = new Guide(name).set("PODLEDGER_SERVER", demo.url());
        assertThat(guide.followToService()).isEqualTo("podledger up --demo");
        return guide;
    }

    private static KafkaProducer<String, byte[]> producer() {
        return new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
    }
}
