package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podledger.aggregate.billing.PricesFile;
import io.podledger.aggregate.billing.TeamsFile;
import io.podledger.cli.Podledger;
import io.podledger.e2e.support.Chart;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.kinds.declared.KindsFile;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Json;
import io.podledger.model.event.KindDeclaration;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be checked of the deployment files with no container engine. */
class DeploymentIT {
    private static final String VALUES = "cluster=c,kafka.bootstrapServer=k:9092,access.noAuth=true";

    @Test
    void shouldLintTheChartAndHaveItAccepted() {
        assertThat(Chart.helm("lint --strict --kube-version 1.34.0 " + Chart.PATH + " --set alerts.enabled=true,"
                                + VALUES)
                        .output())
                .contains("0 chart(s) failed");
        Chart chart = Chart.render("default", VALUES);
        assertThat(ControlPlane.second()
                        .withInput(chart.yaml(), "apply", "--server-side", "--dry-run=server", "-f", "-")
                        .output())
                .contains("clusterrole.")
                .doesNotContain("writeback");
    }

    @Test
    void shouldLetIngestWatchEveryKindThatItKnowsOrIsTold() throws IOException {
        Chart chart = Chart.render("default", VALUES + " -f src/test/resources/chart-values.yaml");
        assertThat(chart.objects().stream()
                        .flatMap(object -> object.path("rules").valueStream())
                        .flatMap(rule -> rule.get("resources")
                                .valueStream()
                                .map(resource -> resource.asText() + "."
                                        + rule.at("/apiGroups/0").asText())))
                .contains("renderings.example.com")
                .containsAll(Kinds.ALL.stream()
                        .map(kind -> kind.plural() + "." + kind.groupKind().group())
                        .toList());

        assertThat(chart.arguments("ingest"))
                .contains("--keep-labels=app,project", "--kinds=/etc/podledger/files/kinds.yaml");
        assertThat(chart.objects())
                .filteredOn(object -> object.path("data").has("kinds.yaml"))
                .singleElement()
                .satisfies(map -> assertThat(KindsFile.read(fileOf(map, "kinds.yaml")))
                        .extracting(KindDeclaration::kind)
                        .containsExactly("Render"));
        assertThat(chart.arguments("ingest")).contains("--team-label=team,owner", "--node-labels=pool");
        assertThat(chart.arguments("serve"))
                .contains("--prices=/etc/podledger/files/prices.yaml", "--teams=/etc/podledger/files/teams.yaml");
        assertThat(chart.objects())
                .filteredOn(object -> object.path("data").has("prices.yaml"))
                .singleElement()
                .satisfies(map -> {
                    assertThat(PricesFile.read(fileOf(map, "prices.yaml"))
                                    .rates()
                                    .get(0)
                                    .hourly()
                                    .get("storage"))
                            .isEqualByComparingTo("0.000014");
                    assertThat(TeamsFile.read(fileOf(map, "teams.yaml"), ZoneOffset.UTC)
                                    .of("any", "ML", Instant.EPOCH))
                            .isEqualTo("ml");
                });
        assertThat(ControlPlane.second()
                        .withInput(chart.yaml(), "apply", "--server-side", "--dry-run=server", "-f", "-")
                        .output())
                .contains("configmap/books-ingest");
    }

    @Test
    void shouldRefuseToRenderWithNoChoiceOfAccess() {
        assertThat(Chart.helm("template " + Chart.PATH
                                + " --kube-version 1.34.0 --set cluster=c,kafka.bootstrapServer=k:9092")
                        .err())
                .contains("set access.kubernetes or access.tokenSecret, or else access.noAuth");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nodeSelecter", "serve.replica", "kafka.strimzi.user", "ingest.resources.limit"})
    void shouldRefuseAMisspeltKey(String key) {
        Shell.Result refused =
                Chart.helm("template " + Chart.PATH + " --kube-version 1.34.0 --set " + key + "=x," + VALUES);

        assertThat(refused.err()).contains(key.replaceFirst(".*\\.", ""), "not allowed");
    }

    @Test
    void shouldRenderWhatAPlatformTeamSets() throws IOException {
        ControlPlane plane = ControlPlane.second();
        plane.install("src/test/resources/monitoring-crds.yaml");

        Chart chart = Chart.render(
                "default",
                "'image=new,ingest.image=old,serve.extraArgs={--standbys,2}' -f src/test/resources/chart-platform.yaml");

        assertThat(plane.withInput(chart.yaml(), "apply", "--server-side", "--dry-run=server", "-f", "-")
                        .output())
                .contains("servicemonitor.monitoring.coreos.com/books-writeback", "configmap/books-dashboard");
        assertThat(chart.object("Deployment", "ingest").findValuesAsText("image"))
                .containsExactly("old");
        assertThat(chart.arguments("serve")).endsWith("--standbys 2");
        assertThat(chart.object("Deployment", "ingest").at("/spec/replicas").asInt())
                .isEqualTo(2);
        assertThat(chart.object("StatefulSet", "serve")
                        .at("/spec/template/spec/nodeSelector/pool")
                        .asText())
                .isEqualTo("storage");
        assertThat(chart.object("Deployment", "writeback").at("/spec/template").toString())
                .contains(
                        "system",
                        "dedicated",
                        "DoesNotExist",
                        "example.com/owner",
                        "/jars/*",
                        "HTTPS",
                        "--tls-cert",
                        "runAsNonRoot")
                .doesNotContain("10001", "runAsUser");
        assertThat(chart.object("ConfigMap", "ingest")
                        .at("/data/client.properties")
                        .asText())
                .contains("security.protocol=SSL\n", "user.key");
        assertThat(chart.object("PrometheusRule", "alerts").findValues("labels"))
                .hasSize(15)
                .allMatch(labels -> labels.has("release") || (labels.has("team") && labels.has("severity")));
    }

    @Test
    void shouldDrawPanelsOfMetricsThatExist() throws IOException {
        Needs.program("--version", "promtool");
        List<String> queries = Json.MAPPER
                .readTree(Path.of(Chart.PATH, "files/dashboard.json").toFile())
                .findValuesAsText("expr");
        String help = Files.readString(Path.of("../api/src/main/resources/metrics.properties"));
        Path rules = Files.write(
                Shell.directory("panels").resolve("rules.json"),
                Json.write(Map.of(
                        "groups",
                        List.of(Map.of(
                                "name",
                                "panels",
                                "rules",
                                queries.stream()
                                        .map(query -> Map.of("record", "panel", "expr", query))
                                        .toList())))));

        assertThat(Shell.run("", List.of("promtool", "check", "rules", "--lint=none", rules.toString()))
                        .output())
                .contains("16 rules");
        assertThat(Pattern.compile("podledger_(\\w+?)(_total|_seconds_bucket)?\\b")
                        .matcher(queries.toString())
                        .results())
                .isNotEmpty()
                .allMatch(metric -> help.contains("\n" + metric.group(1) + "="));
    }

    @Test
    void shouldPublishComposePortsOnLoopbackAndUseRealOptions() {
        String compose = Needs.program("version", "docker-compose", "docker compose");
        var silent = new PrintWriter(Writer.nullWriter());
        for (String files : List.of("", " -f deploy/compose.cluster.yml")) {
            JsonNode services = Shell.run(
                            "",
                            List.of(
                                    "sh",
                                    "-c",
                                    "cd .. && KUBECONFIG=/dev/null " + compose + " -f docker-compose.yml" + files
                                            + " config --format json"))
                    .json()
                    .get("services");
            assertThat(services.findValues("ports"))
                    .flatMap(ports -> ports.valueStream()
                            .map(port -> port.path("host_ip").asText())
                            .toList())
                    .hasSize(3)
                    .containsOnly("127.0.0.1");
            assertThat(Stream.of("ingest", "serve-1", "serve-2"))
                    .map(name -> Podledger.commandLine(new io.podledger.cli.option.Console(
                                    Map.of(), InputStream.nullInputStream(), silent, silent, Clock.systemUTC(), false))
                            .parseArgs(services.get(name)
                                    .get("command")
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .toArray(String[]::new))
                            .subcommand()
                            .commandSpec()
                            .name())
                    .containsExactly("ingest", "serve", "serve");
        }
    }

    @Test
    void shouldRaiseEachAlertAndSayWhatToDoAboutIt() throws IOException {
        Needs.program("--version", "promtool");
        Path rules = Path.of(Chart.PATH, "files/alerts.yaml");
        assertThat(Shell.run("", List.of("promtool", "check", "rules", rules.toString()))
                        .output())
                .contains("SUCCESS");
        assertThat(Shell.run("", List.of("promtool", "test", "rules", "src/test/resources/alerts-test.yaml"))
                        .output())
                .contains("SUCCESS");
        assertThat(Files.readString(Path.of("../docs/monitoring.md")))
                .contains(new YAMLMapper().readTree(rules.toFile()).findValuesAsText("alert"));
    }

    @Test
    void shouldRunFromTheArchiveAnywhere(@TempDir Path elsewhere) {
        String script =
                "tar -xzf %s/podledger-*.tar.gz -C '%2$s' && cd '%2$s' && ln -s podledger-*/bin/podledger link && ./link size -f podledger-*/examples/nightly-etl.yaml && ./link usage --from podledger-*/examples/nightly-etl.yaml && ./link completions --from podledger-*/examples/nightly-etl.yaml && for jar in podledger-*/lib/*db*.jar; do jar tf $jar | grep '^lib'; done";
        assertThat(Shell.run("", List.of("sh", "-c", script.formatted(Product.JAR.getParent(), elsewhere)))
                        .output())
                .contains("executor", "COMMITTED CPU", "libduckdb_java.so_linux_amd64", "librocksdbjni-linux64.so")
                .doesNotContain("windows", "win64", "s390x");
    }

    private static Field fileOf(JsonNode configMap, String name) throws IOException {
        return Field.root(
                new YAMLMapper().readTree(configMap.get("data").get(name).asText()));
    }
}
