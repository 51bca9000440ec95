package io.podledger.e2e.node;

import static io.podledger.e2e.node.Installation.eventually;
import static io.podledger.e2e.node.Installation.only;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.UsesControlPlane;
import io.podledger.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The chart under a real kubelet, and real Jobs. They all run side by side first; each test then reads the books. */
@UsesControlPlane
class NodeIT {
    @RegisterExtension
    static final Installation BOOKS = new Installation();

    private static final List<String> NAMESPACES = List.of("jobs", "paused", "doomed");

    private static JsonNode whileSuspended;
    private static List<JsonNode> report;
    private static List<JsonNode> completions;

    @BeforeAll
    static void runTheJobs() throws IOException {
        Node node = BOOKS.node();
        Path gate = Files.createDirectory(node.directory().resolve("gate"));
        NAMESPACES.forEach(name -> node.kubectl("create namespace " + name));
        node.create(
                Files.readString(Path.of("src/test/resources/node/jobs.yaml")).replace("GATE", gate.toString()));
        Stream.of("succeeds", "has-sidecar", "is-suspended", "loses-namespace").forEach(NodeIT::awaitRunning);
        NAMESPACES.forEach(NodeIT::awaitBooked);

        node.kubectl("delete namespace doomed --wait=false");
        node.kubectl("patch job is-suspended -n paused -p {\"spec\":{\"suspend\":true}}");
        eventually(() -> {
            whileSuspended = BOOKS.get("/v1/namespaces/paused");
            assertThat(whileSuspended.get("held")).isEmpty();
        });
        // That Job's back-off makes the pause long enough to show, were it booked.
        node.kubectl("wait job/fails -n jobs --for condition=Failed --timeout 4m");
        node.kubectl("patch job is-suspended -n paused -p {\"spec\":{\"suspend\":false}}");
        awaitRunning("is-suspended");
        awaitBooked("paused");

        Files.createFile(gate.resolve("open"));
        eventually(() -> assertThat(node.kubectl("get jobs -A -o jsonpath={.items[*].status.conditions[*].type}")
                        .split(" ", -1))
                .filteredOn(List.of("Complete", "Failed")::contains)
                .hasSize(5));
        node.kubectl("wait namespace/doomed --for delete --timeout 4m");
        eventually(() -> assertThat(BOOKS.completions()).hasSizeGreaterThanOrEqualTo(6));
        report = BOOKS.report();
        completions = BOOKS.completions();
    }

    @Test
    void shouldRunTheChartWithNoRestartAndNoRightMissing() {
        assertThat(BOOKS.pods(Release.NAMESPACE)).hasSize(Release.PODS).allSatisfy(pod -> {
            assertThat(pod.isReady()).as(pod.name()).isTrue();
            assertThat(pod.latest()
                            .at("/status/containerStatuses/0/restartCount")
                            .asText())
                    .as(pod.name())
                    .isEqualTo("0");
        });
        eventually(() -> {
            JsonNode status = BOOKS.get("/v1/status");
            assertThat(status.path("problems")).isEmpty();
            assertThat(status.at("/clusters/0/kinds").findValuesAsText("state")).containsOnly("live", "absent");
        });
    }

    @Test
    void shouldBookAJobThatSucceeds() {
        assertThat(pods("succeeds")).hasSize(2);
        assertThat(metered("succeeds", "succeeded").has("failure")).isFalse();
        assertThat(only(completions, "succeeds").get("disruptions")).isEmpty();
    }

    @Test
    void shouldBookBothTriesOfAJobThatFailsAndSayWhy() {
        JsonNode completion = metered("fails", "failed");

        assertThat(pods("fails")).hasSize(2);
        assertThat(completion.get("attempt").asInt()).isEqualTo(2);
        assertThat(completion.at("/failure/reason").asText()).isEqualTo("Error");
        assertThat(completion.at("/failure/exitCode").asInt()).isEqualTo(3);
        assertThat(completion.at("/failure/pod").asText())
                .isEqualTo(pods("fails").get(1).name());
    }

    @Test
    void shouldBlameTheDeadlineAndNotThePodThatItKilled() {
        assertThat(metered("overruns", "failed").at("/failure/reason").asText()).isEqualTo("DeadlineExceeded");
    }

    @Test
    void shouldChargeASidecarUntilItHasStoppedAndNotTakeItsExitForAFailure() {
        JsonNode completion = metered("has-sidecar", "succeeded");

        assertThat(pods("has-sidecar")
                        .get(0)
                        .latest()
                        .at("/status/initContainerStatuses/0/state/terminated/exitCode")
                        .asInt())
                .isEqualTo(143);
        assertThat(completion.at("/peak/requests.millicpu").asInt()).isEqualTo(60 + 25);
        assertThat(completion.has("failure")).isFalse();
    }

    @Test
    void shouldBookASuspendedJobAsOneRunWithoutItsPause() {
        assertThat(metered("is-suspended", "succeeded").has("failure")).isFalse();
        assertThat(Meter.amount(only(completions, "is-suspended").get("disruptions")))
                .isEqualTo(Map.of("Suspended", 1L));

        List<PodLife> pods = pods("is-suspended");
        assertThat(pods).hasSize(2);
        assertThat(whileSuspended.get("committed")).isEmpty();
        assertThat(Meter.amount(whileSuspended.get("waiting")))
                .isEqualTo(pods.get(0).charge());
    }

    @Test
    void shouldBookAJobThatLosesItsNamespaceAsDeleted() {
        JsonNode completion = metered("loses-namespace", "deleted");

        assertThat(completion.has("failure")).isFalse();
        assertThat(completion.get("attempt").asInt())
                .isEqualTo(pods("loses-namespace").size());
    }

    @Test
    void shouldHoldNothingOnceTheJobsHaveEnded() {
        eventually(() -> {
            for (String figure : List.of("held", "placed", "declared", "committed", "waiting")) {
                assertThat(BOOKS.figure("jobs", figure)).as(figure).isEmpty();
                assertThat(BOOKS.figure("paused", figure)).as(figure).isEmpty();
            }
            assertThat(BOOKS.get("/v1/namespaces").findValuesAsText("namespace"))
                    .contains("jobs")
                    .doesNotContain("doomed");
        });
    }

    @Test
    void shouldSayThatARunWasEvicted() {
        BOOKS.node().create(job("evicted", "sleep inf", ""));
        String pod = runningPodOf("evicted");
        Shell.run(
                        "{\"apiVersion\":\"policy/v1\",\"kind\":\"Eviction\",\"metadata\":{\"name\":\"" + pod + "\"}}",
                        BOOKS.node()
                                .command(List.of(
                                        "kubectl",
                                        "create",
                                        "--raw",
                                        "/api/v1/namespaces/default/pods/" + pod + "/eviction",
                                        "-f",
                                        "-")))
                .output();

        JsonNode run = waitFor("evicted", 1);

        assertThat(run.at("/failure/reason").asText()).isEqualTo("EvictionByEvictionAPI");
        assertThat(Meter.amount(run.get("disruptions"))).isEqualTo(Map.of("EvictionByEvictionAPI", 1L));
    }

    @Test
    void shouldSayThatARunWasPreemptedAndHowLongTheOtherWaitedForIt() {
        Node node = BOOKS.node();
        node.kubectl("create priorityclass urgent --value 1000");
        // Only one pod of a node can have a host port.
        String port = ", ports: [{containerPort: 80, hostPort: 31080}]";
        node.create(job("preempted", "sleep inf", port));
        runningPodOf("preempted");
        node.create(job("urgent", "true", port).replace("restartPolicy:", "priorityClassName: urgent, restartPolicy:"));

        JsonNode victim = waitFor("preempted", 1);
        JsonNode urgent = waitFor("urgent", 0);

        assertThat(victim.at("/failure/reason").asText()).isEqualTo("PreemptionByScheduler");
        assertThat(Meter.amount(victim.get("disruptions"))).isEqualTo(Map.of("PreemptionByScheduler", 1L));
        Instant created = Instant.parse(node.kubectl("get job urgent -o jsonpath={.metadata.creationTimestamp}"));
        Instant scheduled = Instant.parse(
                node.kubectl(
                        "get pods -l job-name=urgent -o jsonpath={.items[0].status.conditions[?(@.type==\"PodScheduled\")].lastTransitionTime}"));
        assertThat(urgent.get("waitSeconds").asLong())
                .isPositive()
                .isEqualTo(Duration.between(created, scheduled).toSeconds());
        assertThat(BOOKS.get("/v1/runs?namespace=default&name=preempted")
                        .at("/total/disruptions")
                        .asInt())
                .isOne();
    }

    @Test
    void shouldWaitAsTheManualSaysAndNeverForTheLastJobOfTheName() throws IOException {
        String script = Files.readString(Path.of("../docs/runs.md")).split("```(sh)?", -1)[1];
        Path directory = Shell.directory("wait");
        Files.writeString(directory.resolve("job.yaml"), job("nightly", "true", ""));
        assertThat(BOOKS.script(directory, script).output()).isEqualTo("the job succeeded\n");

        Files.writeString(directory.resolve("job.yaml"), job("nightly", "sleep 3; exit 7", ""));
        assertThat(BOOKS.script(directory, "kubectl delete job nightly >&2\n" + script)
                        .output())
                .isEqualTo("the job did not succeed: exit 1\n");
        assertThat(Json.MAPPER
                        .readTree(directory.resolve("completion.json").toFile())
                        .at("/failure/exitCode")
                        .asInt())
                .isEqualTo(7);

        Files.writeString(directory.resolve("job.yaml"), job("nightly", "sleep inf", ""));
        assertThat(BOOKS.script(
                                directory,
                                "kubectl delete job nightly; kubectl create -f job.yaml; podledger wait job/nightly --timeout 10s")
                        .exit())
                .isEqualTo(3);
        assertThat(BOOKS.get("/v1/namespaces/default/applications/Job/nightly/completion?timeout=0s")
                        .has("completion"))
                .isFalse();
        BOOKS.node().kubectl("delete job nightly");
    }

    private static String job(String name, String command, String more) {
        return """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %s}
        spec:
          backoffLimit: 0
          template:
            spec: {restartPolicy: Never, terminationGracePeriodSeconds: 3, containers: [{name: work, image: "busybox:local", command: [sh, -c, "%s"]%s}]}
        """.formatted(name, command, more);
    }

    private static String runningPodOf(String job) {
        Supplier<Optional<PodLife>> running = () -> BOOKS.pods("default").stream()
                .filter(pod -> pod.label("batch.kubernetes.io/job-name").equals(job) && pod.isReady())
                .findFirst();
        eventually(() -> assertThat(running.get()).isPresent());
        return running.get().orElseThrow().name();
    }

    private static JsonNode waitFor(String job, int exit) {
        Shell.Result waited =
                BOOKS.script(Shell.directory("wait"), "podledger wait job/" + job + " --timeout 4m -o json");
        assertThat(waited.exit()).as(waited.err()).isEqualTo(exit);
        return waited.json();
    }

    /** The Job's one completion, once that and its row in the report have been held to the watch. */
    private static JsonNode metered(String job, String outcome) {
        var meter = new Meter(pods(job));
        JsonNode completion = only(completions, job);
        assertThat(completion.get("outcome").asText()).as("%s", completion).isEqualTo(outcome);
        assertThat(completion.get("uid").asText())
                .isEqualTo(pods(job).get(0).label("batch.kubernetes.io/controller-uid"));
        assertThat(Meter.amount(completion.get("peak"))).isEqualTo(meter.peak());
        for (JsonNode figures : List.of(completion, only(report, job))) {
            assertThat(figures.path("blindShare").asDouble()).as("%s", figures).isZero();
            meter.check(figures, Instant.now());
        }
        return completion;
    }

    private static List<PodLife> pods(String job) {
        return NAMESPACES.stream()
                .flatMap(namespace -> BOOKS.pods(namespace).stream())
                .filter(pod -> pod.label("batch.kubernetes.io/job-name").equals(job))
                .toList();
    }

    private static void awaitRunning(String job) {
        eventually(() -> assertThat(pods(job).stream().anyMatch(PodLife::isReady))
                .as("%s runs", job)
                .isTrue());
    }

    private static void awaitBooked(String namespace) {
        eventually(() -> assertThat(BOOKS.figure(namespace, "held"))
                .isNotEmpty()
                .isEqualTo(new Meter(BOOKS.pods(namespace)).heldAt(Instant.now())));
    }
}
