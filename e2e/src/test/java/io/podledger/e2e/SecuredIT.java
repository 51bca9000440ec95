package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Route;
import io.podledger.cli.option.Tls;
import io.podledger.e2e.support.Certificate;
import io.podledger.e2e.support.Chart;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.SecuredKafka;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart's own command lines and accounts, on a Kafka where they may create nothing, with HTTPS, tokens and two instances. */
class SecuredIT {
    private static final String WITHOUT_CRDS =
            ".*\\.(ray\\.io|x-k8s\\.io|kubeflow\\.org|volcano\\.sh|argoproj\\.io|flink\\.apache\\.org|tekton\\.dev|keda\\.sh)";

    private static final String ALL = "a-token-for-everything";
    private static final String CONFINED = "a-token-for-one-namespace";
    private static final String SCRAPER = "a-token-for-the-metrics";
    private static final List<String> OTHER_URLS = new ArrayList<>();
    private static final String TOKENS =
            SCRAPER + " * +metrics\n" + ALL + " *\n" + CONFINED + " prod/mine # a comment\n";

    private static final List<AutoCloseable> PARTS = new ArrayList<>();
    private static final List<Product> SERVICES = new ArrayList<>();
    private static final List<String> URLS = new ArrayList<>();
    private static ControlPlane plane;
    private static Path etc;
    private static SecuredKafka kafka;
    private static HttpClient https;
    private static String known;
    private static Tenant mine;
    private static Tenant theirs;

    @BeforeAll
    static void start() throws Exception {
        plane = ControlPlane.second();
        etc = Shell.directory("etc");
        Files.writeString(Files.createDirectory(etc.resolve("access")).resolve("tokens"), TOKENS);
        Path tls = Certificate.in(Files.createDirectory(etc.resolve("tls")));
        https = HttpClient.newBuilder()
                .sslContext(Tls.trusting(tls.resolve("ca.crt")))
                .build();
        kafka = new SecuredKafka(tls.resolve("tls.crt"), tls.resolve("tls.key"));
        PARTS.add(kafka);

        mine = tenant("mine", "1");
        theirs = tenant("hidden", "7777m");
        plane.namespace("books");
        plane.kubectl("label", "namespace", "books", "pod-security.kubernetes.io/warn=restricted");
        Chart chart = Chart.render(
                "books",
                "'cluster=prod,namespaces={mine,hidden},kafka.strimzi.userSecret=u,kafka.strimzi.caSecret=ca,access.kubernetes=true,access.tokenSecret=t,tlsSecret=c,writeback.enabled=true,serve.extraArgs={--verbose},kafka.bootstrapServer="
                        + kafka.address() + "'");
        Shell.Result applied = plane.withInput(chart.yaml(), "apply", "--server-side", "-f", "-");
        assertThat(applied.output()).contains("statefulset.apps/books-serve");
        assertThat(applied.err()).doesNotContain("PodSecurity");
        Stream.of("ingest", "serve", "serve").forEach(part -> launch(chart, part));
        SERVICES.forEach(Product::awaitReady);
        launch(chart, "writeback").awaitReady();
        for (String url : URLS) {
            eventually(() -> assertThat(ask(url + "/v1/namespaces", ALL).json().path("items"))
                    .hasSize(2));
            eventually(() -> assertThat(ask(url + "/metrics", ALL).body()).contains("podledger_books_synced"));
        }
        // Books that have only just opened have no past to ask about.
        eventually(() -> assertThat(
                        ask(URLS.get(0) + "/v1/report?since=1h", ALL).json().path("items"))
                .hasSize(2));
        known = ask(URLS.get(0) + "/v1/report?since=1h", ALL)
                .json()
                .at("/coverage/0/until")
                .asText();
    }

    private static Tenant tenant(String name, String cores) {
        Tenant tenant = plane.namespace(name);
        plane.kubectl("label", "namespace", name, "team=" + name);
        tenant.pod(name + "-pod", cores, "");
        tenant.pod(name + "-ended", cores, "");
        tenant.status("pod/" + name + "-ended", "{phase: Succeeded}");
        return tenant;
    }

    /** Only what the kubelet would supply is changed: mounts, addresses, and the account's token. */
    private static Product launch(Chart chart, String part) {
        try {
            String address = "127.0.0.1:" + Shell.freePorts(1);
            Path own = Shell.directory("mounts");
            SecuredKafka.userSecret(part, own.resolve("kafka-user"));
            Path properties = Files.writeString(
                    own.resolve("client.properties"),
                    chart.object("ConfigMap", part)
                            .at("/data/client.properties")
                            .asText()
                            .replace("/etc/podledger/kafka-ca", etc + "/tls")
                            .replace("/etc/podledger", own.toString()));
            String arguments = chart.arguments(part)
                    .replace("/etc/podledger/files/client.properties", properties.toString())
                    .replace("/etc/podledger", etc.toString())
                    .replace("=/data", "=" + Shell.directory("data"))
                    .replaceAll("0.0.0.0:8080|\\$\\(POD\\)\\S+", address);
            arguments += " --kubeconfig " + plane.kubeconfig(plane.port(), plane.token("books", "books-" + part));
            (part.equals("serve") ? URLS : OTHER_URLS).add("https://" + address);
            Product service = Product.launch(arguments);
            SERVICES.add(service);
            PARTS.add(0, service);
            return service;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : PARTS) {
            part.close();
        }
    }

    @Test
    void shouldFollowEveryKindWithTheChartsAccountAndThePrintedAcls() throws IOException {
        eventually(() -> assertThat(ask(URLS.get(0) + "/v1/status", ALL).json().at("/clusters/0/kinds"))
                .hasSize(Kinds.ALL.size())
                .allSatisfy(line -> assertThat(line.get("state").asText())
                        .as(line.toString())
                        .isEqualTo(line.get("kind").asText().matches(WITHOUT_CRDS) ? "absent" : "live")));
        JsonNode cluster = ask(URLS.get(0) + "/v1/status", ALL).json().at("/clusters/0");
        assertThat(cluster.at("/source/clusterUid").asText()).isNotEmpty();
        assertThat(cluster.at("/metrics/state").asText()).isIn("live", "absent");
        assertThat(Product.run("replay --verify --bootstrap-server " + kafka.address() + " --kafka-config "
                                + kafka.properties("reader"))
                        .output())
                .startsWith("Verified");
        assertThat(Product.run("usage --token " + CONFINED + " --certificate-authority " + etc.resolve("tls/ca.crt")
                                + " --server " + URLS.get(1))
                        .output())
                .contains("mine")
                .doesNotContain("hidden");
        assertThat(SERVICES)
                .allSatisfy(service -> assertThat(service.log())
                        .doesNotContain("hunter2", ALL, "AuthorizationException", "broke off"));
        assertThat(SERVICES.get(1).log().lines())
                .allMatch(
                        line -> Json.read(line.getBytes(UTF_8), JsonNode.class).has("message"));
    }

    @ParameterizedTest
    @CsvSource({
        "writeback, patch, verticalpodautoscalers --subresource=status, yes",
        "writeback, patch, verticalpodautoscalers, no",
        "writeback, list, pods, no",
        "ingest, patch, verticalpodautoscalers --subresource=status, no",
        "ingest, list, secrets, no"
    })
    void shouldGiveEachAccountOnlyItsOwnRights(String part, String verb, String resource, String allowed) {
        String[] question = ("auth can-i -n mine --as system:serviceaccount:books:books-" + part + " " + verb + " "
                        + resource)
                .split(" ", -1);
        assertThat(plane.withInput("", question).out()).startsWith(allowed);
    }

    @ParameterizedTest
    @EnumSource(names = {"RESERVE", "RELEASE", "ADMISSION", "CAPACITY", "BUDGETS", "STATEMENT"})
    void shouldRefuseThatTokenWhatWritesOrIsOfTheWholeCluster(Route route) {
        for (String url : URLS) {
            assertThat(ask(url, route, Map.of("ns", "mine"), "wrong-token-wrong-token")
                            .status())
                    .isEqualTo(401);
            assertThat(ask(url, route, Map.of("ns", "mine"), CONFINED).status()).isEqualTo(403);
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = ".*STREAM|RESERVE|RELEASE|ADMISSION|CAPACITY|BUDGETS|STATEMENT",
            mode = EnumSource.Mode.MATCH_NONE)
    void shouldTellATokenForOneNamespaceNothingOfAnother(Route route) {
        for (String url : URLS) {
            assertThat(ask(url, route, Map.of("ns", "mine"), "wrong-token-wrong-token")
                            .status())
                    .isEqualTo(401);
            for (Map<String, String> more : List.of(
                    Map.<String, String>of(),
                    Map.of("at", known),
                    Map.of("groupBy", "team"),
                    Map.of("groupBy", route == Route.RUNS ? "namespace" : "cluster"),
                    Map.of("groupBy", route == Route.RUNS ? "queue" : "application"))) {
                var asked = new HashMap<>(more);
                asked.put("ns", "mine");
                asked.put("timeout", "0s");
                eventually(() -> {
                    Product.Reply own = ask(url, route, asked, CONFINED);
                    assertThat(own.status()).as(own.body()).isIn(route.path().matches(".*\\{(type|id)}.*") ? 404 : 200);
                    assertThat(own.body())
                            .doesNotContain("hidden", "\"objects\"")
                            .doesNotContainPattern("millicpu\":[78]777");
                });
            }
            if (route.path().contains("{ns}") || route.parameters().contains("namespace")) {
                Product.Reply other = ask(url, route, Map.of("ns", "hidden", "namespace", "hidden"), CONFINED);
                assertThat(other.status()).isEqualTo(403);
                assertThat(other.body().replace("hidden", "absent"))
                        .isEqualTo(ask(url, route, Map.of("ns", "absent", "namespace", "absent"), CONFINED)
                                .body());
            }
        }
    }

    @Test
    void shouldConfineTotalsMetricsAndCallsBetweenInstances() {
        for (String url : URLS) {
            JsonNode seconds = ask(url + "/v1/report?since=1h&groupBy=cluster", CONFINED)
                    .json()
                    .at("/total/resourceSeconds");
            assertThat(new BigDecimal(seconds.get(Amount.CPU).asText()))
                    .isEqualByComparingTo(new BigDecimal(seconds.get("pods").asText()).movePointRight(3));
            assertThat(ask(url + "/v1/namespaces?cluster=other", CONFINED).status())
                    .isEqualTo(403);
            assertThat(ask(url + "/metrics", "none").status()).isEqualTo(401);
            assertThat(ask(url + "/readyz", "none").status()).isEqualTo(200);
            for (String token : List.of(CONFINED, "none")) {
                assertThat(Product.send(
                                        https,
                                        request(url + "/internal/ask/status", token)
                                                .POST(HttpRequest.BodyPublishers.ofString("{}")))
                                .status())
                        .isIn(401, 403);
            }
        }
        assertThat(metrics(CONFINED))
                .contains("podledger_namespace_held{cluster=\"prod\",namespace=\"mine\",resource=\"cpu\"} 1.0")
                .doesNotContain("hidden", "jvm_", "ledger_events");
        assertThat(metrics(ALL))
                .containsOnlyOnce(
                        "podledger_namespace_held{cluster=\"prod\",namespace=\"hidden\",resource=\"cpu\"} 7.777")
                .contains("podledger_lag_records{");
    }

    @ParameterizedTest
    @ValueSource(strings = {"namespaces", "completions?since=1h"})
    @Timeout(60)
    void shouldConfineAStreamAndEndItWhenItsTokenIsWithdrawn(String stream) throws Exception {
        String token = "a-token-for-a-while-" + stream.length();
        Path file = Files.writeString(etc.resolve("access/tokens"), TOKENS + token + " */mine\n");
        eventually(() ->
                assertThat(ask(URLS.get(0) + "/v1/status", token).status()).isEqualTo(200));
        var seen = new StringBuilder();
        try (Stream<String> lines = https.send(
                        request(URLS.get(0) + "/v1/streams/" + stream, token).build(),
                        HttpResponse.BodyHandlers.ofLines())
                .body()) {
            for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
                if (seen.append(each.next()).indexOf("\"namespace\":\"mine\"") >= 0) {
                    Files.writeString(file, TOKENS);
                }
            }
        }
        assertThat(seen).contains(mine.name()).doesNotContain(theirs.name());
        assertThat(ask(URLS.get(0) + "/v1/status", token).status()).isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource({"'\"hunter2-wrong\"', Authentication failed", "'hunter2 hunter3', [hidden]"})
    void shouldSayWhyKafkaRefusesWithoutShowingTheSecret(String password, String why) throws IOException {
        Shell.Result refused = Product.run("ingest --demo --verbose --listen :0 --bootstrap-server " + kafka.address()
                + " --kafka-config " + kafka.properties("ingest", password));
        assertThat(refused.err()).contains(why).doesNotContain("hunter");
        assertThat(refused.exit()).isEqualTo(3);
    }

    @Test
    void shouldTakeUpARenewedCertificateButNotHalfOfOne() throws Exception {
        Path files = Shell.directory("renewal");
        Shell.run(
                        "",
                        List.of(
                                "sh",
                                "-c",
                                "cd " + files + " && cp " + etc
                                        + "/tls/tls.* . && openssl ecparam -genkey -name prime256v1 -noout -out new.key"
                                        + " && openssl req -x509 -key new.key -out new.crt -subj /CN=renewed -addext subjectAltName=IP:127.0.0.1"))
                .output();
        try (var ingest = Product.start("ingest --demo --tls-cert " + files.resolve("tls.crt") + " --tls-key "
                + files.resolve("tls.key") + " " + TestKafka.flags("renewal."))) {
            Files.copy(files.resolve("new.crt"), files.resolve("tls.crt"), StandardCopyOption.REPLACE_EXISTING);
            eventually(() -> {
                HttpClient anew = HttpClient.newBuilder()
                        .sslContext(Tls.trusting(etc.resolve("tls/ca.crt")))
                        .build();
                assertThat(Product.send(anew, request(ingest.url() + "/livez", "none"))
                                .status())
                        .isEqualTo(200);
                assertThat(ingest.log()).contains("What was loaded before still applies");
            });
            Files.copy(files.resolve("new.key"), files.resolve("tls.key"), StandardCopyOption.REPLACE_EXISTING);
            HttpClient renewed = HttpClient.newBuilder()
                    .sslContext(Tls.trusting(files.resolve("new.crt")))
                    .build();
            eventually(() -> assertThat(Product.send(renewed, request(ingest.url() + "/livez", "none"))
                            .status())
                    .isEqualTo(200));
        }
    }

    private static String metrics(String token) {
        return URLS.stream().map(url -> ask(url + "/metrics", token).body()).collect(Collectors.joining());
    }

    private static Product.Reply ask(String url, Route route, Map<String, String> values, String token) {
        var all = new HashMap<>(Map.of(
                "id", "none", "kind", "Pod", "name", "mine-pod", "type", "hpa", "resource", "cpu", "since", "1h"));
        all.keySet().removeIf(name -> route == Route.COMPLETIONS || (route == Route.REPORT && name.equals("name")));
        all.putAll(Map.of("table", "spans", "day", LocalDate.now(ZoneOffset.UTC).toString()));
        all.putAll(values);
        HttpRequest.Builder request = request(url + route.target(all), token);
        return Product.send(
                https,
                route.style() == Route.Style.DELETE
                        ? request.DELETE()
                        : route.style() != Route.Style.POST
                                ? request
                                : request.POST(
                                        HttpRequest.BodyPublishers.ofString(
                                                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}]}}")));
    }

    private static Product.Reply ask(String url, String token) {
        return Product.send(https, request(url, token));
    }

    private static HttpRequest.Builder request(String url, String token) {
        return HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "serve", "writeback", "consumer", "reader"})
    void shouldFindThatEachUserHasWhatWasAskedFor(String user) throws IOException {
        assertThat(Product.run("topics --check --for " + user + kafka.flags(user))
                        .output())
                .isEqualTo("podledger can run on these topics.\n");
    }

    @Test
    void shouldNameTheRightsThatAUserLacks() throws IOException {
        Shell.Result checked = Product.run("topics --check --for serve" + kafka.flags("consumer"));

        assertThat(checked.out())
                .contains(
                        "podledger.events: this user has no right to it",
                        "podledger.completions: this user lacks Write",
                        "podledger.aggregate: this user has no right to that Group",
                        "podledger.aggregate-: this user has no right to that TransactionalId");
        assertThat(checked.exit()).isOne();
    }

    @Test
    void shouldNameTheTopicsThatAreMissingOrWrong() throws Exception {
        String flags = " --topic-prefix podledger.bare." + kafka.flags("serve");
        String serve = "serve --listen 127.0.0.1:0 --data-dir " + Shell.directory("data") + flags;
        List<NewTopic> asked = Product.run("topics --print -o json" + flags)
                .json()
                .get("topics")
                .valueStream()
                .map(SecuredKafka::topicOf)
                .toList();
        assertThat(Product.run(serve).err()).contains("this user may not create it", "topics --print");

        kafka.create(asked.subList(0, Topic.values().length));
        Shell.Result refused = Product.run(serve);
        kafka.create(List.of(new NewTopic(asked.get(Topic.values().length).name(), 2, (short) 1)));

        assertThat(refused.err())
                .contains(
                        "podledger.bare.aggregate-ledger-changelog is missing or hidden, and this user may not create it",
                        "cleanup.policy=compact");
        assertThat(refused.exit()).isEqualTo(2);
        eventually(() -> assertThat(
                        Product.run("topics --check -o json" + flags).json().findValuesAsText("problem"))
                .containsExactly(
                        "has 2 partitions, and needs 4",
                        "has cleanup.policy=delete, not compact",
                        "has max.message.bytes=1048588, not 8388608",
                        "is missing"));
    }

    @Test
    void shouldOpenOnlyTheMetricsToAScraperOnEveryPort() {
        plane.kubectl("create", "serviceaccount", "-n", "books", "prometheus");
        plane.kubectl("create", "clusterrole", "scrape", "--verb=get", "--non-resource-url=/metrics");
        plane.kubectl(
                "create", "clusterrolebinding", "scrape", "--clusterrole=scrape", "--serviceaccount=books:prometheus");

        for (String token : List.of(SCRAPER, plane.token("books", "prometheus"))) {
            assertThat(metrics(token))
                    .contains(
                            "podledger_team_held{cluster=\"prod\",namespace=\"hidden\",resource=\"cpu\",team=\"hidden\"} 7.777");
            assertThat(Stream.concat(URLS.stream(), OTHER_URLS.stream()))
                    .hasSize(4)
                    .allSatisfy(url -> {
                        String scraped = ask(url + "/metrics", token).body();
                        assertThat(scraped.split("\n# HELP podledger_\\w+ \\w", -1))
                                .hasSizeGreaterThan(1)
                                .hasSameSizeAs(scraped.split("\n# TYPE podledger_", -1));
                    });
            assertThat(ask(URLS.get(0) + "/v1/namespaces", token).status()).isEqualTo(403);
            assertThat(ask(URLS.get(0) + "/readyz", token).status()).isEqualTo(200);
        }
    }

    @Test
    void shouldLetTheExampleConsumerInWithSasl() throws IOException {
        String python = Needs.program("import confluent_kafka", "python3 -c", "/usr/bin/python3 -c")
                .replace(" -c", "");
        Path files = Shell.directory("consumer");
        Files.writeString(files.resolve("kafka.conf"), """
            # As Kafka's operators hand it out.
            security.protocol = SASL_SSL
            sasl.mechanism=PLAIN
            sasl.username=consumer
            sasl.password=hunter2-consumer
            ssl.ca.location=%s
            """.formatted(etc.resolve("tls/ca.crt")));
        Files.writeString(
                files.resolve("queue.json"),
                "{\"items\":[{\"namespace\":\"mine\",\"group\":\"batch\",\"kind\":\"Job\",\"name\":\"j\",\"total\":{}}]}");

        try (var scheduler = Product.launch(List.of(
                python,
                "../examples/scheduler.py",
                "--bootstrap-server",
                kafka.address(),
                "--kafka-config",
                files.resolve("kafka.conf").toString(),
                "--cluster",
                "prod",
                files.resolve("queue.json").toString(),
                "true"))) {
            eventually(() -> assertThat(scheduler.log()).contains("admitted j"));
        }
    }
}
