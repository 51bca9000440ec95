package io.podledger.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private static final String CLUSTER = """
            apiVersion: sparkoperator.k8s.io/v1beta2
            kind: SparkApplication
            metadata: {name: etl}
            spec: {executor: {cores: 2, instances: 2}}
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: web}
            spec: {containers: [{name: c, resources: {limits: {cpu: 500m, memory: 8Gi}}}]}
            """;

    @Test
    void shouldShowANamespaceByApplicationFromAFile() {
        Call call = Call.of(CLUSTER, "usage", "--from", "-", "-n", "default");
        assertThat(call.err()).isEmpty();
        assertThat(call.out().lines().map(line -> line.replaceAll(" +", " ")))
                .containsExactly(
                        "APPLICATION KIND STATE PODS CPU COMMITTED CPU MEMORY COMMITTED MEMORY",
                        "etl SparkApplication NEW 0 0 5 0 4.1Gi",
                        "web Pod Pending 1 0.5 0.5 8Gi 8Gi",
                        "TOTAL 1 0.5 5.5 8Gi 12.1Gi");
    }

    @Test
    void shouldSortByAnyResource() {
        assertThat(Call.of(CLUSTER, "usage", "--from", "-", "-n", "default", "--sort-by", "memory")
                        .out()
                        .lines()
                        .toList()
                        .get(1))
                .startsWith("web");
    }

    @Test
    void shouldTakeEachOptionFromAVariable() {
        Call call = Call.in(
                Map.of("PODLEDGER_OUTPUT", "json", "PODLEDGER_FROM", "-", "PODLEDGER_CLUSTER", "prod"),
                CLUSTER,
                "usage");
        assertThat(call.json().at("/items/0/cluster").asText()).isEqualTo("prod");
        assertThat(call.json().at("/items/0/committed/requests.millicpu").asLong())
                .isEqualTo(5500);
    }

    @Test
    void shouldLetAnOptionOverruleTheVariableOfItsRival() {
        Call call = Call.in(Map.of("PODLEDGER_FROM", "-"), CLUSTER, "usage", "--server=ht!tp://x");

        assertThat(call.err()).contains("--server must be a URL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"help COMMAND", "COMMAND --help"})
    void shouldGiveAnExampleInTheHelpOfEachCommand(String form) {
        List<String> commands = Call.of("", "--help")
                .out()
                .replaceFirst("(?s).*Commands:", "")
                .lines()
                .filter(line -> line.matches("  [a-z].*"))
                .map(line -> line.strip().split(" ", -1)[0])
                .filter(name -> !name.equals("help"))
                .toList();

        assertThat(commands)
                .hasSizeGreaterThan(15)
                .allSatisfy(command -> assertThat(
                                Call.of("", form.replace("COMMAND", command).split(" ", -1))
                                        .out())
                        .contains("Example", "podledger " + command));
    }

    @Test
    void shouldApplyAWatchStreamInOrder() {
        String stream = Stream.of(
                        "ADDED a RUNNING",
                        "ADDED b RUNNING",
                        "MODIFIED a COMPLETED",
                        "DELETED a COMPLETED",
                        "DELETED b RUNNING")
                .map(event -> """
                        {"type":"%s","object":{"apiVersion":"sparkoperator.k8s.io/v1beta2","kind":"SparkApplication",
                         "metadata":{"name":"%s"},"spec":{},"status":{"applicationState":{"state":"%s"}}}}""".formatted((Object[]) event.split(" ", -1)))
                .collect(Collectors.joining("\n"));
        assertThat(Call.of(stream, "completions", "--from", "-", "-o", "json")
                        .json()
                        .get("items"))
                .extracting(item ->
                        item.get("name").asText() + " " + item.get("outcome").asText())
                .containsExactlyInAnyOrder("a succeeded", "b deleted");
    }

    @Test
    void shouldKeepOtherPeoplesTextAsText() {
        String failed = CLUSTER.replace(
                "spec: {executor",
                "status: {applicationState: {state: FAILED, errorMessage: \"@SUM(1, 2)\\u202e\"}}\nspec: {executor");
        assertThat(Call.of(failed, "completions", "--keep-messages", "--from", "-", "-o", "csv")
                        .out())
                .contains("\"'@SUM(1, 2)");
        assertThat(Call.of(failed, "completions", "--keep-messages", "--from", "-")
                        .out())
                .contains("@SUM")
                .doesNotContain("\u202e");
    }

    @Test
    void shouldSizeWhatItCanAndExitOneForTheRest() {
        Call call = Call.of(
                CLUSTER + "---\n" + CLUSTER.replace("cores: 2", "memory: 1Gi"), "size", "-f", "-", "-o", "json");
        assertThat(call.exit()).isEqualTo(1);
        assertThat(call.json().at("/items/0/total/requests.millicpu").asLong()).isEqualTo(5000);
        assertThat(call.json().at("/items/1/error").asText()).contains("is not a Spark size");
    }

    @Test
    void shouldReportAnUnreadableObjectAndCountTheRest() {
        Call call = Call.of(CLUSTER.replace("cores: 2", "cores: []"), "usage", "--from", "-", "-o", "json");
        assertThat(call.err())
                .contains(
                        "standard input: line 4: cannot read SparkApplication default/etl: spec.executor.cores: expected an integer");
        assertThat(call.json().at("/items/0/held/requests.millicpu").asLong()).isEqualTo(500);
        assertThat(call.json().at("/items/0/unreadable").asInt()).isEqualTo(1);
    }

    @Test
    void shouldShowQuotaAndAnswerFitFromFiles(@TempDir Path folder) throws IOException {
        String books = Files.writeString(
                        folder.resolve("books.yaml"),
                        CLUSTER
                                + "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 8, pods: 50}}}")
                .toString();
        assertThat(Call.of("", "usage", "--from", books, "-n", "default").out().replaceAll(" +", " "))
                .endsWith(
                        "QUOTA RESOURCE HARD USED HELD DRIFT PENDING FREE\nq cpu 8 0.5 0.5 0 5 2.5\nq pods 50 1 1 0 3 46\n");

        String job =
                "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {parallelism: %d, template: {spec: {containers: [{name: c, resources: {limits: {cpu: 1}}}]}}}}";
        assertThat(Call.of(job.formatted(2), "fit", "-f", "-", "--from", books).exit())
                .isZero();
        Call tooBig = Call.of(job.formatted(3), "fit", "-f", "-", "--from", books);
        assertThat(tooBig.out())
                .startsWith(
                        "Job default/j does not fit: it needs 3 cpu in quota q, which has 2.5 of 8 free: short by 0.5");
        assertThat(tooBig.exit()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            usgae                               | 2 | did you mean usage?
            usage -o xml                        | 2 | --output
            usage --from missing.yaml           | 2 | missing.yaml: no such file
            usage --from .                      | 2 | is a directory
            usage --from - -n nope              | 1 | there is no namespace nope
            usage --from - --sort-by colour     | 2 | --sort-by must be
            usage --server ht!tp://x            | 2 | --server must be a URL
            completions --from - --outcome good | 2 | outcome must be one of
            completions --from - --limit 0      | 2 | limit must be
            size                                | 2 | --filename
            fit -f - --from - --reserve         | 2 | only one of
            fit -f - --ttl 1m                   | 2 | --ttl needs --reserve
            usage --from - --at 1h              | 2 | files have no past
            replay                              | 2 | ask one thing
            replay --at 03/01/2026              | 2 | day first or month first
            replay --at 1h --step day           | 2 | takes no --step
            replay --verify -n etl              | 2 | takes no --namespace
            up --demo --store-memory 128        | 2 | from 16Mi
            replay --since 1d --step year       | 2 | step must be one of
            replay --at 1h --archive pom.xml    | 2 | is not an archive
            replay --at 1h --archive missing    | 2 | missing
            export --archive pom.xml            | 2 | never overwritten
            completions --follow --from -       | 2 | --follow needs a server
            up                                  | 2 | found no kubeconfig
            up --kubeconfig missing             | 2 | there is no kubeconfig at missing
            up --demo --from -                  | 2 | choose one source
            up --demo --cluster a/b             | 2 | --cluster must be
            up --demo --listen 8080             | 2 | expected HOST:PORT
            up --demo --data-dir pom.xml        | 2 | it is not a directory
            ingest --demo                       | 2 | --bootstrap-server
            serve --topic-prefix a/b            | 2 | --topic-prefix
            """)
    void shouldAnswerAMistakeWithOneLine(String arguments, int exit, String message) {
        Call call = Call.of(CLUSTER, arguments.split(" ", -1));
        assertThat(call.err()).startsWith("podledger: ").contains(message).hasLineCount(1);
        assertThat(call.out()).isEmpty();
        assertThat(call.exit()).isEqualTo(exit);
    }
}
