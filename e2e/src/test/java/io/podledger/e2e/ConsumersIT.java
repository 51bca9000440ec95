package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.EventReader;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What other people's programs see: kcat, the Python example, and readers of server-sent events. */
class ConsumersIT {
    private static ControlPlane plane;
    private static Product up;

    @BeforeAll
    static void start() {
        plane = ControlPlane.second();
        up = Product.start("up " + TestKafka.flags("consumers.") + " --namespaces queue,streams,kinds --data-dir "
                + Shell.directory("data") + " --kubeconfig " + plane.kubeconfig());
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(up).ifPresent(Product::close);
    }

    @Test
    void shouldLetThePythonSchedulerAdmitJobsAsRoomAppears() throws Exception {
        String python = Needs.program("import confluent_kafka", "python3 -c", "/usr/bin/python3 -c")
                .replace(" -c", "");
        Tenant ns = plane.namespace("queue");
        plane.kubectl("-n", "queue", "create", "quota", "q", "--hard=cpu=10");
        eventually(() -> assertThat(up.get(ns.path()).get("quotas")).hasSize(1));
        Path jobs = Shell.directory("jobs");
        for (String name : List.of("a", "b", "c")) {
            Files.writeString(
                    jobs.resolve(name),
                    "apiVersion: sparkoperator.k8s.io/v1beta2\nkind: SparkApplication\nmetadata: {name: %s, namespace: queue}\nspec: {executor: {instances: 3}}"
                            .formatted(name));
        }
        Path queue = Files.writeString(
                jobs.resolve("queue.json"),
                Product.run("size -o json -f %1$s/a %1$s/b %1$s/c".formatted(jobs))
                        .output());
        Path log = jobs.resolve("log");
        String command = python + " ../examples/scheduler.py " + TestKafka.flags("consumers.") + " --cluster local "
                + queue + " -- " + String.join(" ", plane.command("create", "-f", jobs + "/{name}"));
        Process scheduler = new ProcessBuilder(command.split(" ", -1))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            eventually(() -> assertThat(Files.readString(log)).contains("admitted b"));
            up.awaitCores(ns.path(), "committed", 8);
            ns.sparkState("a", "COMPLETED");
            eventually(() -> assertThat(Files.readString(log)).contains("admitted c", "released a"));
            ns.sparkState("b", "FAILED");
            ns.delete(Tenant.KUBEFLOW + "/c");
            assertThat(scheduler.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(Files.readAllLines(log))
                    .containsExactlyInAnyOrder(
                            "admitted a",
                            "admitted b",
                            "released a succeeded",
                            "admitted c",
                            "released b failed",
                            "released c deleted");
            assertThat(TestKafka.values(TestKafka.brokers(), "consumers.namespaces", "local/queue"))
                    .allMatch(
                            record -> record.at("/committed/requests.millicpu").asLong() <= 10_000);
        } finally {
            scheduler.destroyForcibly();
        }
    }

    @Test
    void shouldFollowTheRealControllersAndLetKcatReadToTheEnd() throws IOException {
        Needs.program("-V", "kcat");
        Tenant ns = plane.namespace("kinds");
        String template =
                "template: {metadata: {labels: {app: x}}, spec: {%s containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}]}}";
        ns.apply(
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: x}}, "
                        + template.formatted("") + "}}");
        ns.apply(
                "{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: '0 0 29 2 *', jobTemplate: {spec: {"
                        + template.formatted("restartPolicy: Never,") + "}}}}");
        plane.kubectl("-n", "kinds", "create", "job", "run", "--from=cronjob/nightly");
        ns.apply(
                "{apiVersion: bkbcs.tencent.com/v2, kind: TaskGroup, metadata: {name: g}, spec: {AppID: game, Status: Running, LaunchResource: {Cpus: 0.5}}}");
        ns.apply(
                "{apiVersion: spark.apache.org/v1, kind: SparkApplication, metadata: {name: pi}, spec: {jars: a.jar}}");
        up.awaitCores(ns.path(), "committed", 6.5);
        up.awaitCores(ns.path() + "/applications/Deployment.apps/web", "held", 2);
        assertThat(up.get(ns.path() + "/pods").get("items")).hasSize(4);
        assertThat(up.get(ns.path() + "/applications").get("items")).hasSize(5);

        ns.status(
                plane.kubectl("-n", "kinds", "get", "pod", "-l", "job-name=run", "-o", "name")
                        .strip(),
                "{phase: Succeeded}");
        eventually(() -> assertThat(up.get("/v1/completions?namespace=kinds")
                        .at("/items/0/parent/name")
                        .asText())
                .isEqualTo("nightly"));

        // The very command in the docs. Each partition ends in a transaction marker, and it must still finish.
        String documented = Files.readAllLines(Path.of("../docs/topics.md")).stream()
                .filter(line -> line.startsWith("kcat "))
                .findFirst()
                .orElseThrow();
        String read = Shell.run(
                        "",
                        List.of(
                                "sh",
                                "-c",
                                documented
                                        .replace("$KAFKA", TestKafka.brokers())
                                        .replace("podledger.", "consumers.")))
                .output();
        assertThat(read).contains("local/kinds {\"schema\":1");
        assertThat(Stream.of(Topic.values()))
                .filteredOn(topic -> topic != Topic.REJECTED && topic != Topic.RECOMMENDATIONS)
                .allMatch(topic -> !TestKafka.read(TestKafka.brokers(), topic.named("consumers."))
                        .isEmpty());
    }

    @Test
    void shouldStreamFromTheCurrentStateAndResumeByEventId() throws Exception {
        Tenant ns = plane.namespace("streams");
        Stream.of("a", "b", "c").forEach(name -> ns.pod(name, 1, ""));
        up.awaitCores(ns.path(), "held", 3);
        String id;
        try (var namespaces = new EventReader(up.url() + "/v1/streams/namespaces?namespace=streams", null);
                var completions = new EventReader(up.url() + "/v1/streams/completions?namespace=streams", null)) {
            assertThat(namespaces.next("namespace").at("/held/pods").asInt()).isEqualTo(3);
            namespaces.next("ready");
            completions.next("ready");
            ns.status("pod/a", "{phase: Succeeded}");
            assertThat(namespaces.next("namespace").at("/held/pods").asInt()).isEqualTo(2);
            assertThat(completions.next("completion").get("name").asText()).isEqualTo("a");
            id = completions.lastId();
        }
        ns.status("pod/b", "{phase: Failed}");
        try (var resumed = new EventReader(up.url() + "/v1/streams/completions?namespace=streams", id)) {
            assertThat(resumed.next("completion").get("name").asText()).isEqualTo("b");
        }
        assertThat(up.request("/v1/streams/completions?after=1.2").status()).isEqualTo(400);

        var following = CompletableFuture.supplyAsync(
                () -> Product.run("completions --follow -n streams --limit 3 -o csv --server " + up.url()),
                task -> new Thread(task).start());
        ns.delete("pod/c");
        assertThat(following.join().output().lines().skip(1).map(line -> line.split(",", -1)[7]))
                .containsExactly("succeeded", "failed", "deleted");
    }
}
