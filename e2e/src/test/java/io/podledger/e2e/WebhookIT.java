package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.cli.option.Tls;
import io.podledger.e2e.support.Certificate;
import io.podledger.e2e.support.Chart;
import io.podledger.e2e.support.Contract;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.e2e.support.UsesControlPlane;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real API server calls the chart's webhook, and a scheduler reserves with a token. */
@UsesControlPlane
class WebhookIT {
    private static final String READS = "0000000000000reads";
    private static final String RESERVES = "0000000000reserves";
    private static final String ADMITS = "000000000000admits";
    private static final String HOLDS = "0000000000000holds";
    private static final String POD =
            "template: {metadata: {labels: {a: b}}, spec: {restartPolicy: %s, containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]}}";

    private static ControlPlane plane;
    private static Path tls;
    private static HttpClient https;
    private static Product up;
    private static String webhook;

    @BeforeAll
    static void start() throws IOException {
        plane = ControlPlane.get();
        List<String> names =
                List.of("gate-spark", "gate-scale", "gate-queue", "gate-forged", "gate-retry", "gate-budget");
        names.forEach(name -> plane.namespace(name)
                .apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {cpu: 8}}}"));
        tls = Certificate.in(Shell.directory("tls"));
        https = HttpClient.newBuilder()
                .sslContext(Tls.trusting(tls.resolve("ca.crt")))
                .build();
        Path tokens = Files.writeString(
                tls.resolve("tokens"),
                READS + " *\n" + RESERVES + " local/gate-queue +reserve name=scheduler\n" + ADMITS + " local/* +admit\n"
                        + HOLDS + " local/* +admit +reserve\n");
        Chart chart = Chart.render(
                "books",
                "'cluster=local,kafka.bootstrapServer=k:1,namespaces={" + String.join(",", names)
                        + "},access.tokenSecret=t,serve.tlsSecret=c,admission.enabled=true,admission.mode=deny,admission.token="
                        + ADMITS + "' --set-file admission.caBundle=" + tls.resolve("ca.crt"));
        up = Product.start(
                "up --namespaces %s --kubeconfig %s --data-dir %s --token-file %s --tls-cert %s --tls-key %s --teams %s %s %s"
                        .formatted(
                                String.join(",", names),
                                plane.kubeconfig(),
                                Shell.directory("data"),
                                tokens,
                                tls.resolve("tls.crt"),
                                tls.resolve("tls.key"),
                                Files.writeString(
                                        tls.resolve("teams"),
                                        "teams: {ml: {aliases: [ML], budget: {per: quarter, coreHours: 0.0001, enforce: true}}, ads: {budget: {per: week, coreHours: 0}}}"),
                                TestKafka.flags("gate."),
                                chart.arguments("serve").replaceFirst(".*? --admission=", "--admission=")));

        JsonNode configuration = chart.objects().stream()
                .filter(object -> object.has("webhooks"))
                .findFirst()
                .orElseThrow();
        plane.withInput(configuration.toString(), "create", "--dry-run=server", "-f", "-")
                .output();
        ObjectNode client = configuration.withObject("/webhooks/0/clientConfig");
        client.put("url", up.url() + client.remove("service").get("path").asText());
        webhook = configuration.toString();
        plane.withInput(webhook, "create", "-f", "-").output();
        eventually(() -> assertThat(apply("gate-spark", spark("probe", 99), "--dry-run=server")
                        .err())
                .contains("does not fit"));
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(webhook)
                .ifPresent(configuration ->
                        plane.withInput(configuration, "delete", "-f", "-").output());
        Optional.ofNullable(up).ifPresent(Product::close);
    }

    @Test
    void shouldRefuseAnOversizedJobAndAdmitOneOfTwoThatFitOnlySingly() {
        assertThat(apply("gate-spark", spark("big", 20)).err())
                .contains(
                        "SparkApplication big does not fit: it needs 21 cpu in quota compute, which has 8 of 8 free: short by 13");
        apply("gate-spark", spark("tried", 7), "--dry-run=server").output();
        assertThat(ask("GET", "/v1/namespaces/gate-spark/reservations", READS)
                        .json()
                        .get("items"))
                .isEmpty();

        List<CompletableFuture<Integer>> both = Stream.of("one", "other")
                .map(name -> CompletableFuture.supplyAsync(
                        () -> apply("gate-spark", spark(name, 4)).exit(), task -> new Thread(task).start()))
                .toList();
        assertThat(both).map(CompletableFuture::join).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void shouldRefuseAJobOfATeamThatHasSpentItsBudgetAndAdmitAnothers() {
        String job = "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {team: %s}}, spec: {"
                + POD.formatted("Never") + "}}";
        apply(
                        "gate-budget",
                        "{apiVersion: v1, kind: Pod, metadata: {name: spends, labels: {team: ml}}, spec: {nodeName: nowhere, containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]}}")
                .output();

        eventually(() -> assertThat(apply("gate-budget", job.formatted("more", "ML"), "--dry-run=server")
                        .err())
                .contains("team ml has spent its budget of 0.0001 core-hours a quarter, which renews on"));

        assertThat(apply("gate-budget", job.formatted("more", "ml")).err()).contains("denied", "has spent its budget");
        apply("gate-budget", job.formatted("other", "ads")).output();
        JsonNode budgets = ask("GET", "/v1/budgets", READS).json();
        Contract.checkAnswer("get", "/v1/budgets", budgets);
        assertThat(budgets.findValuesAsText("exhausted")).containsExactly("true", "true");
        assertThat(ask("GET", "/metrics", READS).body())
                .contains("podledger_budget_spent{measure=\"coreHours\",team=\"ml\"}");
    }

    @Test
    void shouldHoldNoRoomForWhoeverHasReadTheWebhooksConfiguration() {
        assertThat(webhook).contains(ADMITS);
        assertThat(review("/v1/admission/" + ADMITS, ADMITS, "forged", 7)).isTrue();
        assertThat(review("/v1/admission", ADMITS, "forged", 7)).isTrue();

        assertThat(ask("GET", "/v1/namespaces/gate-forged", READS).json().get("committed"))
                .isEmpty();
        apply("gate-forged", spark("real", 4)).output();

        assertThat(review("/v1/admission", HOLDS, "held", 1)).isTrue();
        assertThat(ask("GET", "/v1/namespaces/gate-forged/reservations", READS)
                        .json()
                        .get("items")
                        .findValuesAsText("name"))
                .containsExactly("held");
    }

    /** As when another webhook refuses it twice: each try has a new name, and none is ever stored. */
    @Test
    void shouldHoldNoRoomForAnObjectWhoseNameIsGenerated() {
        assertThat(Stream.of("a", "b", "c")
                        .map(suffix -> review(
                                "/v1/admission",
                                HOLDS,
                                "gate-retry",
                                "\"generateName\": \"etl-\", \"name\": \"etl-" + suffix + "\"",
                                4)))
                .containsOnly(true);
        assertThat(ask("GET", "/v1/namespaces/gate-retry/reservations", READS)
                        .json()
                        .get("items"))
                .isEmpty();
    }

    private static boolean review(String path, String token, String name, int executors) {
        return review(path, token, "gate-forged", "\"name\": \"" + name + "\"", executors);
    }

    /** Whether it is allowed. */
    private static boolean review(String path, String token, String namespace, String metadata, int executors) {
        String body = """
                {"request": {"uid": "u", "operation": "CREATE", "namespace": "%s", "kind": {"group": "sparkoperator.k8s.io", "kind": "SparkApplication"},
                 "object": {"apiVersion": "sparkoperator.k8s.io/v1beta2", "kind": "SparkApplication", "metadata": {%s}, "spec": {"executor": {"instances": %d}}}}}
                """.formatted(namespace, metadata, executors);
        return Product.send(
                        https,
                        HttpRequest.newBuilder(URI.create(up.url() + path))
                                .header("Authorization", "Bearer " + token)
                                .POST(HttpRequest.BodyPublishers.ofString(body)))
                .json()
                .at("/response/allowed")
                .asBoolean();
    }

    @Test
    void shouldJudgeAScaleUpAndAResumptionAndNothingThatShrinks() {
        apply(
                        "gate-scale",
                        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {a: b}}, "
                                + POD.formatted("Always") + "}}")
                .output();
        apply("gate-scale", job("held", "suspend: true, parallelism: 5")).output();
        eventually(() -> assertThat(
                        kubectl("scale", "deployment/web", "--replicas=9").err())
                .contains("does not fit", "short by 1"));
        kubectl("scale", "deployment/web", "--replicas=6").output();
        Supplier<String> resume = () -> kubectl("patch", "job/held", "-p", "{\"spec\":{\"suspend\":false}}")
                .err();
        assertThat(resume.get()).contains("Job held does not fit");
        // While the new pods are being made, a refusal counts those that there are.
        eventually(() -> assertThat(resume.get()).contains("Job held does not fit", "short by 3"));

        kubectl("patch", "quota/compute", "-p", "{\"spec\":{\"hard\":{\"cpu\":\"1\"}}}")
                .output();
        eventually(() -> assertThat(ask("GET", "/v1/namespaces/gate-scale", READS)
                        .json()
                        .at("/quotas/0/hard/requests.millicpu")
                        .asInt())
                .isEqualTo(1000));
        kubectl("scale", "deployment/web", "--replicas=5").output();
        kubectl("delete", "deployment/web", "job/held").output();
    }

    @Test
    void shouldRunTheManualsSchedulerAndTheCommands() throws IOException {
        Path jobs = Shell.directory("jobs");
        for (String name : List.of("first", "second")) {
            Files.writeString(jobs.resolve(name), job(name, "parallelism: 5"));
        }
        String caller = " -n gate-queue -f " + jobs.resolve("second") + " --token " + RESERVES
                + " --certificate-authority " + tls.resolve("ca.crt") + " --server " + up.url();
        assertThat(Product.run("fit --reserve --ttl 5m" + caller).output()).contains("fits", "Reserved until");
        assertThat(ask("GET", "/v1/namespaces/gate-queue/reservations", READS)
                        .json()
                        .at("/items/0/by")
                        .asText())
                .isEqualTo("scheduler");
        assertThat(Product.run("fit --reserve" + caller.replace("second", "first"))
                        .exit())
                .isOne();
        assertThat(Product.run("release" + caller).output()).contains("released Job gate-queue/second");

        String path = Path.of(plane.command().get(0)).getParent() + ":" + System.getenv("PATH");
        try (var scheduler = Product.launch(List.of(
                "env",
                "PATH=" + path,
                "KUBECONFIG=" + plane.kubeconfig(),
                "SSL_CERT_FILE=" + tls.resolve("ca.crt"),
                "PODLEDGER_SERVER=" + up.url(),
                "PODLEDGER_TOKEN=" + RESERVES,
                Needs.onPath("python3"),
                "../examples/reserving.py",
                "gate-queue",
                jobs.resolve("first").toString(),
                jobs.resolve("second").toString()))) {
            eventually(() -> assertThat(TestKafka.values(TestKafka.brokers(), "gate.events", "local/gate-queue"))
                    .as(scheduler::log)
                    .filteredOn(
                            event -> event.at("/manifests/0/meta/name").asText().equals("second"))
                    .hasSizeGreaterThan(2));
            assertThat(scheduler.log()).contains("first created").doesNotContain("second");
            plane.kubectl("delete", "-n", "gate-queue", "job/first");
            assertThat(scheduler.awaitExit()).isZero();
            assertThat(scheduler.log()).contains("second created");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POST,/v1/namespaces/gate-queue/reservations," + READS + ",403",
        "DELETE,/v1/namespaces/gate-queue/reservations/Job/x," + READS + ",403",
        "POST,/v1/namespaces/gate-spark/reservations," + RESERVES + ",403",
        "POST,/v1/namespaces/gate-queue/reservations?ttl=2h," + RESERVES + ",400",
        "DELETE,/v1/namespaces/gate-queue/reservations/Job/x," + RESERVES + ",404",
        "POST,/v1/admission," + RESERVES + ",403",
        "POST,/v1/admission/000000000000000wrong," + ADMITS + ",401",
        "POST,/v1/admission," + ADMITS + ",400",
        "POST,/v1/admission/" + HOLDS + "," + ADMITS + ",403",
        "GET,/v1/namespaces," + ADMITS + ",403"
    })
    void shouldHoldEachTokenToItsRights(String method, String path, String token, int status) {
        assertThat(ask(method, path, token).status()).isEqualTo(status);
    }

    private static Product.Reply ask(String method, String path, String token) {
        return Product.send(
                https,
                HttpRequest.newBuilder(URI.create(up.url() + path))
                        .header("Authorization", "Bearer " + token)
                        .method(method, HttpRequest.BodyPublishers.noBody()));
    }

    private static Shell.Result apply(String namespace, String manifest, String... more) {
        return plane.withInput(
                manifest,
                Stream.concat(Stream.of("apply", "-n", namespace, "-f", "-"), Stream.of(more))
                        .toArray(String[]::new));
    }

    private static Shell.Result kubectl(String... arguments) {
        return plane.withInput(
                "",
                Stream.concat(Stream.of("-n", "gate-scale"), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static String spark(String name, int executors) {
        return "{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: " + name
                + "}, spec: {executor: {instances: " + executors + "}}}";
    }

    private static String job(String name, String spec) {
        return "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: " + name + "}, spec: {" + spec + ", "
                + POD.formatted("Never") + "}}";
    }
}
