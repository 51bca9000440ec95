package io.podledger.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchCommandsTest {
    private static final String KINDS = """
        kinds:
          - group: example.com
            version: v1
            kind: Render
            podSets:
              - name: workers
                template: /spec/workers/template
                replicas: /spec/workers/count
            suspended: /spec/paused
            state: /status/phase
            succeeded: [Done]
            failed: [Error, Timeout]
        """;

    private static final String TEMPLATE = "{spec: {containers: [{name: c, resources: {limits: {cpu: 2}}}]}}";

    private static final String RENDER =
            "{apiVersion: example.com/v1, kind: Render, metadata: {name: film}, spec: {workers: {count: 3, template: "
                    + TEMPLATE + "}}}";

    private static final String TREES = """
        {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: sim, labels: {team: physics, project: fusion}}, spec: {replicatedJobs: [{name: w, replicas: 2, template: {spec: {template: POD}}}]}}
        ---
        {apiVersion: batch/v1, kind: Job, metadata: {name: sim-0, ownerReferences: [{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, name: sim, controller: true}]}, spec: {template: POD}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: sim-0-a, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: sim-0, controller: true}]}, spec: {containers: [{name: c, resources: {limits: {cpu: 2}}}]}}
        ---
        {apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: held}, spec: {queue: night, tasks: [{replicas: 4, template: POD}]}, status: {state: {phase: Aborted}}}
        """.replace("POD", TEMPLATE);

    @TempDir
    Path folder;

    @Test
    void shouldListTopLevelApplicationsWithTheirTreesAndChildrenOnRequest() {
        assertThat(lines(Call.of(TREES, "usage", "--from", "-", "-n", "default")))
                .containsExactly(
                        "APPLICATION KIND STATE PODS CPU COMMITTED CPU MEMORY WAITING CPU QUEUE",
                        "sim JobSet Pending 1 2 4 0 0",
                        "held Job.batch.volcano.sh Suspended 0 0 0 0 8 night",
                        "TOTAL 1 2 4 0 8",
                        "(-o wide shows more)");
        assertThat(lines(Call.of(TREES, "usage", "--from", "-", "-n", "default", "--all", "-o", "wide"))
                        .get(2))
                .startsWith(" sim-0 Job.batch Pending physics 1 2 2 0 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --team     | physics                  | sim sim-0
        -l         | project=fusion           | sim sim-0
        -l         | project in (a, fusion),x!=y | sim sim-0
        --selector | !project                 | held
        """)
    void shouldSelectByTeamAndByLabel(String option, String value, String names) {
        assertThat(Call.of(TREES, "usage", "--from", "-", option, value, "-o", "json")
                        .json()
                        .get("items"))
                .map(item -> item.get("name").asText())
                .containsExactlyInAnyOrder(names.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=b,", "a b", "a=(b)", "=b"})
    void shouldRefuseWhatIsNoSelector(String selector) {
        assertThat(Call.of(TREES, "completions", "--from", "-", "-l", selector).err())
                .contains("as for kubectl");
    }

    @Test
    void shouldGiveNoTotalForASizeThatCannotBeKnown() {
        Call call = Call.of(
                "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: w}, spec: {entrypoint: a, templates: [{name: a, dag: {}}]}}",
                "size",
                "-f",
                "-",
                "-o",
                "json");
        assertThat(call.exit()).isEqualTo(3);
        assertThat(call.json().at("/items/0").has("total")).isFalse();
        assertThat(call.err()).contains("default/w: its size cannot be known");
    }

    @Test
    void shouldSizeFitAndAnnounceADeclaredKind() throws IOException {
        String kinds = write("kinds.yaml", KINDS);
        JsonNode sized = Call.of(RENDER, "size", "-f", "-", "--kinds", kinds, "-o", "json")
                .json()
                .at("/items/0");
        assertThat(sized.get("podSets"))
                .hasToString(
                        "[{\"name\":\"workers\",\"count\":3,\"amount\":{\"limits.millicpu\":2000,\"requests.millicpu\":2000}}]");

        String quota = write(
                "quota.yaml", "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 5}}}");
        assertThat(Call.of(RENDER, "fit", "-f", "-", "--from", quota, "--kinds", kinds)
                        .out())
                .contains("does not fit", "short by 1");

        String events = RENDER + "\n---\n" + RENDER.replaceFirst("}$", ", status: {phase: Timeout}}");
        assertThat(Call.of(events, "completions", "--from", "-", "--kinds", kinds)
                        .out())
                .containsPattern("Render +film +failed +0 +Timeout");
        assertThat(Call.of(
                                RENDER.replace("spec: {workers", "spec: {paused: true, workers"),
                                "usage",
                                "--from",
                                "-",
                                "--kinds",
                                kinds,
                                "-o",
                                "json")
                        .json()
                        .at("/items/0/waiting/pods")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void shouldNotTakeAWrongPathForNoPods() throws IOException {
        Call call = Call.of(
                RENDER,
                "size",
                "-f",
                "-",
                "--kinds",
                write("kinds.yaml", KINDS.replace("/spec/workers/template", "/spec/template")));
        assertThat(call.exit()).isEqualTo(3);
        assertThat(call.err()).contains("nothing at /spec/template");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        podSets:               | podsets:               | line 5: kinds[0].podsets: there is no such field; there are group, version, kind, podSets
        /spec/workers/count    | .spec.workers.count    | line 8: kinds[0].podSets[0].replicas: expected a JSON Pointer
        group: example.com     | group: example.com/v1  | line 2: kinds[0].group: expected the CRD's group with no version
        version: v1            | '#'                    | line 2: kinds[0].version: is missing
        [Done]                 | Done                   | line 11: kinds[0].succeeded: expected a list
        [Done]                 | [Error]                | line 12: kinds[0].failed: has a state that is also under succeeded
        suspended:             | conditions:            | line 9: kinds[0].conditions: give state or conditions, not both
        state: /status/phase   | '#'                    | line 11: kinds[0].succeeded: add state or conditions
        [Done]                 | [Done                  | not valid YAML
        """)
    void shouldRefuseAMistakeInTheKindsFileWithItsLine(String right, String wrong, String message) throws IOException {
        Call call = Call.of(RENDER, "size", "-f", "-", "--kinds", write("kinds.yaml", KINDS.replace(right, wrong)));
        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains("kinds.yaml: ", message);
    }

    @Test
    void shouldRefuseToDeclareAKindThatIsBuiltIn() throws IOException {
        String file = write("kinds.yaml", KINDS.replace("example.com", "ray.io").replace("Render", "RayJob"));
        assertThat(Call.of("", "up", "--demo", "--kinds", file).err())
                .contains("line 4: kinds[0].kind: RayJob.ray.io is built in");
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static List<String> lines(Call call) {
        return call.out().lines().map(line -> line.replaceAll(" +", " ")).toList();
    }
}
