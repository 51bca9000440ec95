package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Chart;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.EventReader;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two instances with {@code --auth kubernetes}, the chart's account and no token file, on the real API server's RBAC. */
class SignInIT {

    private static final String HOME = "signin";
    private static final String KAFKA = TestKafka.flags("signin.");
    private static final List<Product> INSTANCES = new ArrayList<>();
    private static ControlPlane plane;
    private static Product ingest;

    @BeforeAll
    static void start() throws IOException {
        plane = ControlPlane.second();
        plane.namespace(HOME);
        plane.namespace("red").pod("a", 1, "");
        plane.namespace("blue").pod("a", 2, "");
        plane.kubectl("create", "clusterrole", "pod-lister", "--verb=list", "--resource=pods");
        plane.withInput(
                        Chart.render(
                                        HOME,
                                        "cluster=prod,ingest.enabled=false,kafka.bootstrapServer=k:1,access.kubernetes=true,access.behindTlsProxy=true")
                                .yaml(),
                        "apply",
                        "-f",
                        "-")
                .output();
        ingest = Product.start("ingest --cluster prod --namespaces red,blue,let,gained --kubeconfig "
                + plane.kubeconfig() + " " + KAFKA);
        for (int i = 0; i < 2; i++) {
            INSTANCES.add(Product.start("serve --auth kubernetes --cluster prod --standbys 0 --data-dir "
                    + Shell.directory("data") + " --kubeconfig "
                    + plane.kubeconfig(plane.port(), plane.token(HOME, "books-serve")) + " " + KAFKA));
        }
    }

    @AfterAll
    static void stop() {
        INSTANCES.forEach(Product::close);
        ingest.close();
    }

    @Test
    void shouldShowAUserTheNamespacesWhosePodsTheyMayListUntilTheyMayNot() {
        String token = user("ann", "red");

        for (Product instance : INSTANCES) {
            eventually(() -> assertThat(
                            ask(instance, "/v1/namespaces", token).json().findValuesAsText("namespace"))
                    .containsExactly("red"));
            eventually(() -> assertThat(ask(instance, "/v1/namespaces/red", token)
                            .json()
                            .at("/held/pods")
                            .asInt())
                    .isOne());
            Product.Reply other = ask(instance, "/v1/namespaces/blue", token);
            assertThat(other.status()).isEqualTo(403);
            assertThat(other.body().replace("blue", "absent"))
                    .isEqualTo(ask(instance, "/v1/namespaces/absent", token).body());
            assertThat(ask(instance, "/v1/capacity", token).status()).isEqualTo(403);
            assertThat(ask(instance, "/v1/namespaces", token + "x").status()).isEqualTo(401);
            assertThat(instance.request("/v1/namespaces").status()).isEqualTo(401);
        }

        plane.kubectl("delete", "rolebinding", "-n", "red", "ann");

        for (String path : List.of("/v1/namespaces/red", "/v1/namespaces")) {
            eventually(() ->
                    assertThat(ask(INSTANCES.get(0), path, token).body()).contains("signin:ann may not list pods"));
        }
    }

    @Test
    void shouldGoByAUsersGroupsAndKeepThemOutOfOtherClustersAndInstances() {
        plane.namespace("staff");
        plane.kubectl("create", "serviceaccount", "-n", "staff", "bob");
        plane.kubectl(
                "create",
                "clusterrolebinding",
                "staff",
                "--clusterrole=pod-lister",
                "--group=system:serviceaccounts:staff");
        String token = plane.token("staff", "bob");
        Product instance = INSTANCES.get(1);

        eventually(
                () -> assertThat(ask(instance, "/v1/namespaces", token).json().findValuesAsText("namespace"))
                        .contains("blue", "red"));
        assertThat(ask(instance, "/v1/namespaces?cluster=other", token).status())
                .isEqualTo(403);
        assertThat(Product.send(request(instance, "/internal/ask/clusters", token)
                                .POST(HttpRequest.BodyPublishers.ofString("{}")))
                        .status())
                .isEqualTo(403);
    }

    @Test
    void shouldLetOnlyThoseReserveWhoHaveThatRightAndNoWebPage() {
        String reader = user("cy", "blue");
        String scheduler = user("di", "blue");
        plane.withInput(
                        "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reserve}, rules: [{apiGroups: [podledger.io], resources: [reservations], verbs: [create]}]}",
                        "apply",
                        "-n",
                        "blue",
                        "-f",
                        "-")
                .output();
        plane.kubectl("create", "rolebinding", "-n", "blue", "reserve", "--role=reserve", "--serviceaccount=signin:di");

        eventually(
                () -> assertThat(Product.send(reservation(scheduler)).status()).isEqualTo(201));
        assertThat(Product.send(reservation(reader)).body()).contains("may not create reservations.podledger.io");
        assertThat(Product.send(reservation(scheduler).header("Origin", "http://localhost"))
                        .status())
                .isEqualTo(403);
    }

    @Test
    void shouldSendTheKubeconfigsTokenOnlyToTheServerNamedForIt() throws IOException {
        String usage = "usage --kubeconfig " + plane.kubeconfig(plane.port(), user("ed", "blue"));
        String named = usage + " --kubeconfig-for " + INSTANCES.get(0).url();

        eventually(() -> assertThat(Product.run(named).out()).contains("blue").doesNotContain("red"));
        assertThat(Product.run(named + " --server " + INSTANCES.get(1).url()).err())
                .contains("a valid token is needed");
        assertThat(Product.run(usage + " --server " + INSTANCES.get(0).url()).err())
                .contains("a valid token is needed");
    }

    @Test
    void shouldAnswerNothingWhileKubernetesCannotBeAsked() throws IOException {
        String token = user("flo", "red");
        try (var instance = Product.start("serve --auth kubernetes --cluster prod --data-dir " + Shell.directory("data")
                + " --kubeconfig " + plane.kubeconfig(plane.port(), token) + " " + TestKafka.flags("closed."))) {
            Product.Reply reply = ask(instance, "/v1/status", token);

            assertThat(reply.status()).isEqualTo(503);
            assertThat(reply.body()).contains("may not create tokenreviews");
            assertThat(ask(instance, "/livez", token).status()).isEqualTo(200);
        }
    }

    @Test
    void shouldNotTakeAClustersTokensInTheClear() {
        Shell.Result refused = Product.run(
                "serve --auth kubernetes --cluster prod --listen 0.0.0.0:0 --bootstrap-server 127.0.0.1:1 --kubeconfig "
                        + plane.kubeconfig());

        assertThat(refused.err()).contains("in the clear", "--tls-cert", "--behind-tls-proxy");
        assertThat(refused.exit()).isEqualTo(2);
        assertThat(Chart.helm(
                                "template " + Chart.PATH
                                        + " --kube-version 1.34.0 --set cluster=c,kafka.bootstrapServer=k:1,access.kubernetes=true")
                        .err())
                .contains("in the clear", "tlsSecret");
    }

    @Test
    void shouldTakeATokenThatIsForPodledgerAloneAndNoneForAnotherAudience() throws IOException {
        user("gus", "red");
        Function<String, String> tokenFor =
                audience -> plane.kubectl("create", "token", "-n", HOME, "gus", "--audience", audience)
                        .strip();
        String token = tokenFor.apply("podledger");

        for (Product instance : INSTANCES) {
            eventually(
                    () -> assertThat(ask(instance, "/v1/namespaces/red", token).status())
                            .isEqualTo(200));
            assertThat(ask(instance, "/v1/namespaces/red", tokenFor.apply("vault"))
                            .status())
                    .isEqualTo(401);
        }
        assertThat(plane.withInput(
                                "",
                                "--kubeconfig",
                                plane.kubeconfig(plane.port(), token).toString(),
                                "get",
                                "--raw",
                                "/api")
                        .exit())
                .isOne();
    }

    @Test
    void shouldShowANewTenantNothingOfTheLastOne() {
        Tenant last = plane.namespace("let");
        String first = user("hal", "let");
        List<String> questions = List.of(
                "/v1/completions?namespace=let",
                "/v1/report?since=1h&groupBy=application&namespace=let",
                "/v1/namespaces/let/changes?since=1h");
        Consumer<String> run = name -> {
            last.pod(name, 1, "");
            last.status("pod/" + name, "{phase: Succeeded}");
        };
        run.accept("theirs");
        questions.forEach(path -> eventually(
                () -> assertThat(ask(INSTANCES.get(0), path, first).body()).contains("theirs")));

        plane.kubectl("delete", "namespace", "let");
        plane.namespace("let");
        String next = user("ida", "let");
        run.accept("ours");

        for (Product instance : INSTANCES) {
            for (String path : questions) {
                eventually(() -> assertThat(ask(instance, path, next).body()).contains("ours"));
                assertThat(ask(instance, path, next).body()).doesNotContain("theirs");
            }
        }
    }

    @Test
    void shouldMissNoCompletionOfANamespaceThatIsGainedWhileTheStreamIsOpen() throws IOException {
        Tenant gained = plane.namespace("gained");
        String token = user("jo", "red");
        eventually(
                () -> assertThat(ask(INSTANCES.get(0), "/v1/namespaces", token).status())
                        .isEqualTo(200));

        try (var stream = new EventReader(INSTANCES.get(0).url() + "/v1/streams/completions", null, token)) {
            stream.next("ready");
            plane.kubectl(
                    "create",
                    "rolebinding",
                    "-n",
                    "gained",
                    "jo",
                    "--clusterrole=pod-lister",
                    "--serviceaccount=signin:jo");
            gained.pod("first", 1, "");
            gained.status("pod/first", "{phase: Succeeded}");

            assertThat(stream.next("completion").get("name").asText()).isEqualTo("first");
        }
    }

    @Test
    void shouldShowAScraperOnlyItsOwnClustersFigures() {
        String token = user("kit", "red");
        plane.kubectl("create", "clusterrole", "scraper", "--verb=get", "--non-resource-url=/metrics");
        plane.kubectl(
                "create", "clusterrolebinding", "scraper", "--clusterrole=scraper", "--serviceaccount=signin:kit");

        try (var other = Product.start("ingest --cluster elsewhere --from ../examples/nightly-etl.yaml " + KAFKA)) {
            String own = plane.token(HOME, "books-serve");
            Function<String, String> scrape = caller -> INSTANCES.stream()
                    .map(instance -> ask(instance, "/metrics", caller).body())
                    .collect(Collectors.joining());
            eventually(() -> assertThat(ask(INSTANCES.get(0), "/v1/namespaces?cluster=elsewhere", own)
                            .status())
                    .as(other::log)
                    .isEqualTo(200));

            eventually(() -> assertThat(scrape.apply(token)).contains("namespace=\"blue\"", "jvm_memory_used_bytes"));
            assertThat(scrape.apply(token)).doesNotContain("elsewhere");
        }
    }

    private static String user(String name, String namespace) {
        plane.kubectl("create", "serviceaccount", "-n", HOME, name);
        plane.kubectl(
                "create",
                "rolebinding",
                "-n",
                namespace,
                name,
                "--clusterrole=pod-lister",
                "--serviceaccount=signin:" + name);
        return plane.token(HOME, name);
    }

    private static HttpRequest.Builder reservation(String token) {
        return request(INSTANCES.get(0), "/v1/namespaces/blue/reservations", token)
                .POST(HttpRequest.BodyPublishers.ofString(
                        "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}]}}"));
    }

    private static Product.Reply ask(Product instance, String path, String token) {
        return Product.send(request(instance, path, token));
    }

    private static HttpRequest.Builder request(Product instance, String path, String token) {
        return HttpRequest.newBuilder(URI.create(instance.url() + path)).header("Authorization", "Bearer " + token);
    }
}
