package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.stream.EventStreams;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.EventReader;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.StreamsNames;
import io.podledger.model.GroupKind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code podledger up}, with its own broker, beside a real API server. */
class UpIT {
    private static ControlPlane plane;
    private static String arguments;
    private static Product up;

    @BeforeAll
    static void start() {
        plane = ControlPlane.second();
        arguments = "up --verbose --kubeconfig " + plane.kubeconfig() + " --data-dir " + Shell.directory("data");
        up = Product.start(arguments);
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(up).ifPresent(Product::close);
    }

    @Test
    void shouldFollowAnApplicationFromCreationToDeletion() {
        Tenant etl = plane.namespace("etl");
        etl.spark("job", "executor: {cores: 2, instances: 2}");
        up.awaitCores(etl.path(), "committed", 5);
        etl.pod("job-driver", 1, "sparkoperator.k8s.io/app-name: job");
        etl.pod("other", "250m", "");
        etl.sparkState("job", "RUNNING");
        up.awaitCores(etl.path(), "held", 1.25);
        assertThat(up.get(etl.path() + "/applications/SparkApplication/job")
                        .at("/restOfNamespace/held/requests.millicpu")
                        .asLong())
                .isEqualTo(250);
        assertThat(up.get(etl.path() + "/pods/job-driver")
                        .at("/arithmetic/steady/requests.millicpu")
                        .asLong())
                .isEqualTo(1000);

        etl.sparkState("job", "COMPLETED");
        up.awaitCores(etl.path(), "committed", 1.25);
        JsonNode completion = Product.run("completions -n etl --kind SparkApplication -o json --server " + up.url())
                .json()
                .at("/items/0");
        assertThat(completion.get("sparkApplicationId").asText()).isEqualTo("spark-1");
        assertThat(completion.at("/stillHeld/requests.millicpu").asLong()).isEqualTo(1000);
        assertThat(topic("completions", "local/etl/Spark"))
                .containsExactly(completion.<ObjectNode>deepCopy().without("totalResourceSeconds"));

        etl.status("pod/job-driver", "{phase: Succeeded}");
        up.awaitCores(etl.path(), "held", 0.25);
        etl.delete("pod/other");
        up.awaitCores(etl.path(), "held", 0);
        // A pod holds nothing once its grace is over, which is an update. Its deletion may be in the next batch.
        eventually(() -> assertThat(up.metric(
                        "podledger_ingest_publishes_total", "action=\"delete\"", "kind=\"Pod\"", "result=\"success\""))
                .isPositive());

        plane.kubectl("delete", "namespace", "etl", "--wait=false");
        eventually(() -> assertThat(up.request(etl.path()).status()).isEqualTo(404));
        assertThat(topic("namespaces", "local/etl")).last().isEqualTo(NullNode.getInstance());
        assertThat(topic("completions", "local/etl/Spark")).hasSize(1);
    }

    @Test
    void shouldBeRightAgainSoonAfterBeingKilled() {
        Tenant crash = plane.namespace("crash");
        crash.spark("job", "executor: {instances: 1}");
        crash.sparkState("job", "RUNNING");
        crash.pod("goes", 2, "sparkoperator.k8s.io/app-name: job");
        crash.pod("stays", 3, "");
        up.awaitCores(crash.path(), "held", 5);

        up.kill();
        crash.delete("pod/goes");
        crash.sparkState("job", "COMPLETED");
        up = Product.start(arguments);

        // Ready means that the new sync is in: there is nothing more to wait for.
        JsonNode totals = up.get(crash.path());
        assertThat(totals.get("committed"))
                .isEqualTo(totals.get("held"))
                .hasToString("{\"pods\":1,\"requests.millicpu\":3000}");
        assertThat(topic("completions", "local/crash/Spark"))
                .extracting(run -> run.get("outcome").asText())
                .containsExactly("succeeded");
    }

    @Test
    void shouldLetNoSecretIntoATopicOrTheLog() throws Exception {
        Tenant vault = plane.namespace("vault");
        vault.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: p, annotations: {note: hunter2-annotation}}
                spec:
                  containers:
                    - {name: c, image: i, command: [hunter2-command], args: [hunter2-arg], env: [{name: P, value: hunter2-env}],
                       resources: {requests: {cpu: "1"}}}
                """);
        vault.spark(
                "job",
                "sparkConf: {spark.hadoop.key: hunter2-conf}, arguments: [hunter2-argument], driver: {env: [{name: P, value: hunter2-driver}]}");
        vault.spark("broken", "executor: {cores: hunter2-cores}, sparkConf: {spark.hadoop.key: hunter2-conf}");
        vault.sparkState(
                "job",
                "FAILED, errorMessage: 'java.sql.SQLException: for hunter2-conf, hunter2-argument, hunter2-driver and password: hunter2-bare'");
        eventually(() -> assertThat(topic("completions", "local/vault/"))
                .singleElement()
                .asString()
                .contains("SQLException"));
        up.awaitCores(vault.path(), "held", 1);

        try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", up.brokers()))) {
            assertThat(admin.listTopics().names().get())
                    .contains("podledger.aggregate-ledger-changelog")
                    .allSatisfy(topic -> assertThat(TestKafka.read(up.brokers(), topic))
                            .noneMatch(record -> record.toString().contains("hunter2")));
        }
        assertThat(up.log()).contains("spec.executor.cores").doesNotContain("hunter2");
    }

    @Test
    void shouldGoOnWatchingPastAnObjectOfTheWrongShape() {
        Tenant mixed = plane.namespace("mixed");
        mixed.spark("one", "executor: {instances: 1}");
        mixed.spark("bad", "executor: {instances: [1]}");
        mixed.spark("three", "executor: {instances: 1}");
        mixed.pod("bad-driver", 8, "sparkoperator.k8s.io/app-name: bad");
        up.awaitCores(mixed.path(), "committed", 12);
        assertThat(up.get(mixed.path() + "/applications/SparkApplication/bad")
                        .at("/problem/field")
                        .asText())
                .isEqualTo("spec.executor.instances");
        assertThat(topic("rejected", "local/mixed")).hasSize(1);
        assertThat(up.metric("podledger_ledger_rejected_total", "SparkApplication"))
                .isPositive();
    }

    @Test
    void shouldPickUpAKindWhenItsCrdAppears() {
        plane.kubectl("delete", "crd", "scheduledsparkapplications.sparkoperator.k8s.io");
        eventually(() -> assertThat(up.kind(GroupKind.KUBEFLOW_SCHEDULE)).isEqualTo("absent"));
        assertThat(up.get("/v1/namespaces").at("/freshness/stale").asBoolean()).isFalse();

        plane.installCrds();
        Tenant later = plane.namespace("later");
        later.apply(
                "{apiVersion: sparkoperator.k8s.io/v1beta2, kind: ScheduledSparkApplication, metadata: {name: s}, spec: {template: {executor: {instances: 3}}}}");
        up.awaitCores(later.path(), "recurring", 4);
    }

    @Test
    void shouldPageAcrossPartitions() {
        IntStream.range(0, 4).forEach(i -> plane.namespace("page-" + i));
        eventually(() -> up.get("/v1/namespaces/page-3"));
        var names = new ArrayList<String>();
        String token = "";
        do {
            JsonNode page = up.get("/v1/namespaces?limit=3&continue=" + token);
            page.get("items").forEach(item -> names.add(item.get("namespace").asText()));
            token = page.path("continue").asText();
        } while (!token.isEmpty());
        assertThat(names)
                .isSorted()
                .doesNotHaveDuplicates()
                .contains("default", "kube-system", "page-0", "page-1", "page-2", "page-3");
    }

    @ParameterizedTest
    @CsvSource({
        "/v1/namespaces/nope,404",
        "/v1/namespaces?cluster=nope,404",
        "/v1/nope,404",
        "/v1/namespaces?limit=0,400",
        "/v1/namespaces?continue=x,400",
        "/v1/namespaces?namespce=a,400",
        "/v1/namespaces/a%20b,400",
        "/v1/completions?since=yesterday-ish,400"
    })
    void shouldAnswerAMistakeWithAProblemDocument(String path, int status) {
        Product.Reply reply = up.request(path);
        assertThat(reply.status())
                .isEqualTo(status)
                .isEqualTo(reply.json().get("status").asInt());
        assertThat(reply.headers().firstValue("Content-Type")).contains("application/problem+json");
    }

    @ParameterizedTest
    @CsvSource({"localhost:1, 200", "[::1], 200", "example.com, 403", "127.0.0.1.example.com, 403"})
    void shouldAnswerOnLoopbackOnlyUnderALoopbackName(String host, int status) throws IOException {
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(up.url()).getPort())) {
            socket.getOutputStream().write(("GET /v1/status HTTP/1.0\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void shouldRefuseWhatIsBeyondItsLimits() throws IOException {
        String aliases = IntStream.range(0, 20)
                .mapToObj(i -> "a" + (i + 1) + ": &a" + (i + 1) + " [*a" + i + ", *a" + i + "]")
                .collect(Collectors.joining("\n", "a0: &a0 [1]\n", ""));
        Map.of(
                        " ".repeat((3 << 20) + 1),
                        413,
                        aliases,
                        400,
                        "a: " + "[".repeat(9999),
                        400,
                        "{\"a\":" + "[".repeat(9999),
                        400)
                .forEach((body, status) -> assertThat(
                                Product.send(HttpRequest.newBuilder(URI.create(up.url() + "/v1/namespaces/default/fit"))
                                                .POST(HttpRequest.BodyPublishers.ofString(body)))
                                        .status())
                        .isEqualTo(status));
        var open = new ArrayList<EventReader>();
        try {
            while (open.size() < EventStreams.MAX_OPEN) {
                open.add(new EventReader(up.url() + "/v1/streams/completions", null));
            }
            assertThat(up.request("/v1/streams/completions").body()).contains("limit of 64 streams");
            assertThat(up.request("/v1/namespaces").status()).isEqualTo(200);
        } finally {
            open.forEach(EventReader::close);
        }
    }

    @Test
    void shouldLetTheChangelogTakeTheLargestEntry() throws Exception {
        var changelog = new ConfigResource(ConfigResource.Type.TOPIC, StreamsNames.ledgerChangelog("podledger."));
        try (Admin admin = Admin.create(Kafka.at(up.brokers()))) {
            assertThat(admin.describeConfigs(List.of(changelog))
                            .all()
                            .get()
                            .get(changelog)
                            .get("max.message.bytes")
                            .value())
                    .isEqualTo("8388608");
        }
    }

    @Test
    void shouldNotListenBeyondLoopbackWithoutAChoice() {
        Shell.Result refused = Product.run("up --demo --listen 0.0.0.0:0");
        assertThat(refused.err()).contains("--token-file", "--no-auth").hasLineCount(1);
        assertThat(refused.exit()).isEqualTo(2);
    }

    @Test
    void shouldRefuseToShareItsDataDirectory() {
        Shell.Result second = Product.run(arguments.replace("--verbose", ""));
        assertThat(second.err()).contains("another podledger is using").hasLineCount(1);
        assertThat(second.exit()).isEqualTo(2);
    }

    private static List<JsonNode> topic(String name, String keyStart) {
        return TestKafka.values(up.brokers(), "podledger." + name, keyStart);
    }
}
