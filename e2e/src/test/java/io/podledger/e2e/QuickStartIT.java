package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigData;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The README's commands as they are written, run from the unpacked archive in a directory of its own. */
class QuickStartIT {
    private static final String LAUNCHER = "./podledger ";

    private static Path home;

    @BeforeAll
    static void unpack() {
        // To record them runs a demo too, and two that start at once on two slow cores outlast the tests' patience.
        Product.classes();
        home = Shell.directory("with a space");
        Shell.run(
                        "",
                        List.of(
                                "sh",
                                "-c",
                                "tar -xzf ../cli/target/podledger-*[0-9].tar.gz --strip-components=1 -C \"$0\" && ln -s bin/podledger \"$0/podledger\"",
                                home.toString()))
                .output();
    }

    @Test
    void shouldRunTheQuickStart() throws IOException {
        List<String> commands = Files.readAllLines(Path.of("../README.md")).stream()
                .filter(line -> line.startsWith(LAUNCHER))
                .toList();
        assertThat(commands.get(0)).startsWith(LAUNCHER + "up --demo");

        try (var demo = Product.launch(shell("export PODLEDGER_LISTEN=:0; exec " + commands.get(0)))
                .awaitReady()) {
            assertThat(demo.log()).contains("SIMULATED");

            var printed = new StringBuilder();
            for (String command : commands.subList(1, commands.size())) {
                Shell.Result result = Shell.run(
                        "", shell("export PODLEDGER_LIMIT=60 PODLEDGER_SERVER=" + demo.url() + "; " + command));
                // What the demo's other jobs hold at the moment decides whether one more fits.
                assertThat(result.exit()).as(command + result.err()).isBetween(0, command.contains(" fit ") ? 1 : 0);
                assertThat(result.out().lines()).as(command).hasSizeGreaterThan(3);
                assertThat(result.out().lines())
                        .as(command)
                        .allMatch(line -> line.length() <= 100 || command.matches(".* (fit|--follow) .*"));
                printed.append(result.out()).append(result.err());
            }
            assertThat(printed).contains("simulated", "sessionize", "nightly-etl", "CORE-HOURS", "SAVING", "failed");
            assertThat(Shell.run(
                                    "",
                                    shell(
                                            "./podledger recommend -n demo-analytics ScheduledSparkApplication/sessionize --server "
                                                    + demo.url()))
                            .output())
                    .contains("spec.template.executor.coreRequest", "heap pressure");
            assertThat(demo.request("/").body()).contains("<title>podledger");
            assertThat(demo.get("/v1/blind-intervals?since=3d").get("items"))
                    .singleElement()
                    .satisfies(blind -> assertThat(Duration.between(
                                    Instant.parse(blind.get("since").asText()),
                                    Instant.parse(blind.get("until").asText())))
                            .isBetween(Duration.ofMinutes(40), Duration.ofMinutes(41)));
            assertThat(demo.get("/v1/namespaces/demo-shop/autoscalers").get("items"))
                    .hasSize(2);
            assertThat(demo.get("/v1/namespaces/demo-search/applications/Deployment/indexer/pods")
                            .get("items"))
                    .hasSize(3);

            demo.stop();
            eventually(() -> assertThat(home.resolve("classes.jsa")).isNotEmptyFile());
            assertThat(demo.log()).doesNotContain("WARN", "ERROR", "Exception");
            assertThat(Product.run("usage --server " + demo.url()).exit()).isEqualTo(3);
        }
    }

    @Test
    void shouldBeQuietWhenItsReaderGoesAndLoudWhenItsOutputIsLost() {
        String size = "./podledger size -f examples/nightly-etl.yaml";

        assertThat(Shell.run("", shell("set -o pipefail; " + size + " | true"))).isEqualTo(new Shell.Result(0, "", ""));
        Needs.ofTheMachine(Files.exists(Path.of("/dev/full")), "there is no /dev/full");
        Shell.Result full = Shell.run("", shell(size + " > /dev/full"));
        assertThat(full.err()).contains("is the disk full?").hasLineCount(1);
        assertThat(full.exit()).isEqualTo(3);
    }

    @Test
    void shouldCompleteInBashAndTellItsVersion() {
        assertThat(Shell.run("", shell("""
            source <(./podledger shell-completion)
            COMP_LINE='podledger report --gr' COMP_WORDS=(podledger report --gr) COMP_CWORD=2
            _complete_podledger
            echo "${COMPREPLY[@]}"
            JAVA_OPTS=-XX:+UseG1GC ./podledger --version""")).output()).matches("--group-by\npodledger \\d+\\.\\d+\\.\\d+\n");
    }

    @Test
    void shouldLoadAClassThatKafkasSettingsNameFromAnExtraJar() throws IOException {
        Files.writeString(
                home.resolve("client.properties"),
                "bootstrap.servers=${vault:brokers}\nconfig.providers=vault\nconfig.providers.vault.class="
                        + Vault.class.getName());
        String check = "VAULT=" + TestKafka.brokers()
                + " ./podledger topics --check --topic-prefix unmade. --kafka-config client.properties";

        assertThat(Shell.run("", shell(check)).err()).contains("a config provider failed", "Vault");
        assertThat(Shell.run(
                                "",
                                shell("PODLEDGER_CLASSPATH="
                                        + Path.of("target/test-classes").toAbsolutePath() + " " + check))
                        .out())
                .contains("unmade.events: is missing");
    }

    public static final class Vault extends FileConfigProvider {

        @Override
        public ConfigData get(String path, Set<String> keys) {
            return new ConfigData(Map.of("brokers", System.getenv("VAULT")));
        }
    }

    @Test
    void shouldRunUnderFlightRecorderWithAClassArchive() {
        Path recording = Shell.directory("recording").resolve("up.jfr");
        try (var up = Product.launch(Product.installed(
                        "-XX:StartFlightRecording=filename=" + recording,
                        "up --from ../examples/nightly-etl.yaml --listen :0"))
                .awaitReady()) {
            up.stop();
        }
        assertThat(recording).isNotEmptyFile();
    }

    private static List<String> shell(String script) {
        return List.of(
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "bash",
                "-c",
                "cd \"$0\"; " + script,
                home.toString());
    }
}
