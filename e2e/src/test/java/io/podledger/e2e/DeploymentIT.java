package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podledger.cli.Podledger;
import io.podledger.e2e.support.Chart;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.UsesControlPlane;
import io.podledger.model.internal.billing.PricesFile;
import io.podledger.model.internal.billing.Teams;
import io.podledger.model.internal.declaration.KindDeclaration;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.declared.KindsFile;
import io.podledger.model.internal.read.Field;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be checked of the deployment files with no container engine. */
@UsesControlPlane
class DeploymentIT {
    private static final String VALUES = "cluster=c,kafka.bootstrapServer=k:9092,access.noAuth=true";

    @Test
    void shouldLintTheChartAndHaveItAccepted() {
        assertThat(Chart.helm("lint --strict --kube-version 1.34.0 " + Chart.PATH + " --set alerts.enabled=true,"
                                + VALUES)
                        .output())
                .contains("0 chart(s) failed");
        Chart chart = Chart.render("default", VALUES);
        assertThat(ControlPlane.get()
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
                    assertThat(Teams.read(fileOf(map, "teams.yaml")).of("any", "ML"))
                            .isEqualTo("ml");
                });
        assertThat(ControlPlane.get()
                        .withInput(chart.yaml(), "apply", "--server-side", "--dry-run=server", "-f", "-")
                        .output())
                .contains("configmap/books-ingest");
    }

    @Test
    void shouldRefuseToRenderWithNoChoiceOfAccess() {
        assertThat(Chart.helm("template " + Chart.PATH
                                + " --kube-version 1.34.0 --set cluster=c,kafka.bootstrapServer=k:9092")
                        .err())
                .contains("set one of access.tokenSecret and access.noAuth");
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
                    .map(name -> Podledger.commandLine(new io.podledger.cli.Console(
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
        assertThat(Files.readString(Path.of("../docs/operations.md")))
                .contains(new YAMLMapper().readTree(rules.toFile()).findValuesAsText("alert"));
    }

    @Test
    void shouldRunFromTheArchiveAnywhere(@TempDir Path elsewhere) {
        String script =
                "tar -xzf %s/podledger-*.tar.gz -C '%2$s' && cd '%2$s' && ln -s podledger-*/bin/podledger link && ./link size -f podledger-*/examples/nightly-etl.yaml && ./link usage --from podledger-*/examples/nightly-etl.yaml";
        assertThat(Shell.run("", List.of("sh", "-c", script.formatted(Product.JAR.getParent(), elsewhere)))
                        .output())
                .contains("executor", "COMMITTED CPU");
    }

    private static Field fileOf(JsonNode configMap, String name) throws IOException {
        return Field.root(
                new YAMLMapper().readTree(configMap.get("data").get(name).asText()));
    }
}
