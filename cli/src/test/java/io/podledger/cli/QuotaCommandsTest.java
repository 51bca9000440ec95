package io.podledger.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code fit}, {@code size}, {@code why} and {@code pods}, on a namespace that files describe. */
class QuotaCommandsTest {
    private static final String ONE_CORE = "containers: [{name: c, image: old, resources: {requests: {cpu: 1}}}]";
    private static final String VOLUME = "{metadata: {name: data}, spec: {resources: {requests: {storage: 10Gi}}}}";
    private static final String SPARK =
            "apiVersion: sparkoperator.k8s.io/v1beta2\nkind: SparkApplication\nmetadata: {name: big}\nspec:\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2 | 2 | new |                                                 | the rollout cannot start
        3 | 2 | new |                                                 | fits
        2 | 2 | old |                                                 | fits
        4 | 4 | new |                                                 | fits
        2 | 2 | new | strategy: {type: Recreate},                     | fits
        2 | 2 | new | strategy: {rollingUpdate: {maxSurge: 0}},       | fits
        4 | 4 | new | strategy: {rollingUpdate: {maxUnavailable: 0}}, | the rollout cannot start
        """)
    void shouldNeedRoomToRollOut(int hard, int replicas, String image, String strategy, String answer) {
        String live = quota("cpu: " + hard) + deployment("replicas: " + replicas + ",", ONE_CORE) + podsOfWeb(replicas);
        assertThat(fit(
                                live,
                                deployment(
                                        "replicas: " + replicas + "," + (strategy == null ? "" : strategy),
                                        ONE_CORE.replace("old", image)))
                        .out())
                .contains(answer);
    }

    @Test
    void shouldNeedRoomForTheLastStepOfARollout() {
        String live = quota("cpu: 4") + deployment("replicas: 2,", ONE_CORE) + podsOfWeb(2);
        assertThat(fit(live, deployment("replicas: 2,", ONE_CORE.replace("cpu: 1", "cpu: 2")))
                        .out())
                .contains("the rollout cannot finish", "short by 1");
    }

    @Test
    void shouldTakeTheLiveReplicasWhereAManifestStatesNone() {
        String live = quota("cpu: 10") + deployment("replicas: 8,", ONE_CORE) + podsOfWeb(8);
        assertThat(fit(live, deployment("", ONE_CORE.replace("cpu: 1", "cpu: 2")))
                        .out())
                .contains("does not fit: it needs 16 cpu");
    }

    @Test
    void shouldCountASchedulesRunAndNameWhatItCannotJudge() {
        Call call = fit(quota("count/jobs.batch: 1, services: 2") + job("old", "", ""), cronJob("Allow"));
        assertThat(call.out()).contains("does not fit: it needs 1 count/jobs.batch", "its use of services");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        resources: {limits: {nvidia.com/gpu: 500m}}}]             | only in whole numbers
        resources: {limits: {gpu: 1}}}]                           | is no resource
        resources: {limits: {hugepages-2Mi: 4Mi}}}]               | needs cpu or memory
        resources: {limits: {hugepages-2Mi: 3Mi, cpu: 1}}}]       | only in whole pages
        image: i}], priorityClassName: urgent                     | there is no PriorityClass urgent
        """)
    void shouldRefuseWhatTheApiServerRefuses(String rest, String why) {
        Call call = fit(
                quota("pods: 9") + object("scheduling.k8s.io/v1 PriorityClass low", "", "value: 1"),
                pod("p", "", "containers: [{name: c, " + rest, ""));
        assertThat(call.exit()).isOne();
        assertThat(call.out()).contains(why);
    }

    @Test
    void shouldNotTakeAClassThatTheFilesLackForAbsent() {
        assertThat(fit(quota("pods: 9"), pod("p", "", ONE_CORE + ", priorityClassName: urgent", ""))
                        .out())
                .contains("fits", "the PriorityClass urgent, which is not known here");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        '  executor:;  instances: 10'                       | line 6: spec.instances: there is no such field here
        '  executors: {instances: 10}'                      | line 5: spec.executors: there is no such field here: did you mean executor?
        '  workers: {instances: 10}'                        | line 5: spec.workers: there is no such field
        '  executor:;    instance: 10'                      | line 6: spec.executor.instance: there is no such field here: did you mean instances?
        '  executor: {instances: 10};  executor: {cores: 1}' | line 6: executor is given twice
        """)
    void shouldNameASlipWithItsLineAndWhatWouldBeAssumed(String spec, String slip) {
        String manifest = SPARK + spec.replace(';', '\n');
        assertThat(List.of(fit(quota("cpu: 4"), manifest), Call.of(manifest, "size", "-f", "-")))
                .allSatisfy(call -> {
                    assertThat(call.exit()).isPositive();
                    assertThat(call.err()).contains(slip, "1 x executor of 1 cpu");
                });
        assertThat(fit(quota("cpu: 4"), manifest, "--validate=false").exit()).isZero();
    }

    @Test
    void shouldRefuseAnUnknownVersionAndPassAFieldThatIsOnlyNew() {
        assertThat(fit(quota("cpu: 4"), SPARK.replace("v1beta2", "v2") + "  type: Scala")
                        .err())
                .contains("line 1: apiVersion", "v1beta2");
        assertThat(fit(quota("cpu: 4"), SPARK + "  somethingNew: {on: true}").exit())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"Allow,1", "Forbid,0", "Replace,0"})
    void shouldLetAScheduleThatNeverOverlapsReuseItsRunsRoom(String policy, int exit) {
        String running =
                job("run", owner("batch/v1 CronJob nightly"), "") + pod("a", owner("batch/v1 Job run"), ONE_CORE, "");
        assertThat(fit(quota("cpu: 1") + running, cronJob(policy)).exit()).isEqualTo(exit);
    }

    @Test
    void shouldAskOnlyForWhatIsLeftOfAJob() {
        String spec = "parallelism: 4, completions: 4,";
        String live = job("j", "", spec).replace("}\n", ", status: {succeeded: 3}}\n")
                + pod("last", owner("batch/v1 Job j"), ONE_CORE, "");
        assertThat(fit(quota("cpu: 2") + live, job("j", "", spec)).exit()).isZero();
    }

    @Test
    void shouldSayThatTheServerWouldAdmitItAndWhoNeverFits() {
        String live = quota("cpu: 8") + "---\n" + SPARK + "  executor: {instances: 20}\n";
        JsonNode answer = fit(live, pod("p", "", ONE_CORE, ""), "-o", "json").json();
        assertThat(answer.get("verdict").asText() + " " + answer.get("admittedNow"))
                .isEqualTo("does_not_fit true");
        assertThat(Call.of(live, "why", "--from", "-", "-n", "default").out())
                .containsPattern("big .* 21 +13 +never fits");
        assertThat(Call.of(live, "usage", "--from", "-", "-n", "default").out()).contains("big can never fit quota q");
    }

    @Test
    void shouldJudgeAllThatAFileHoldsTogether() {
        String json =
                "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"NAME\"},\"spec\":{\"containers\":[{\"name\":\"c\",\"resources\":{\"limits\":{\"cpu\":2,\"memory\":\"2Gi\"}}}]}}\n";
        assertThat(fit(quota("cpu: 3, memory: 1Gi"), json.replace("NAME", "a") + "---\n" + json.replace("NAME", "b"))
                        .out())
                .contains("a, with 1 more, does not fit: it needs 4Gi memory", "also: short by 1 cpu in quota q");
    }

    @Test
    void shouldSayWhatItFoundAndWhichKeyIsEnforced() {
        assertThat(fit(quota("cpu: 1"), SPARK.replace("SparkApplication", "SparkAplication"))
                        .err())
                .contains("only SparkAplication: did you mean SparkApplication?");
        assertThat(Call.of(
                                quota("nvidia.com/gpu: 1, requests.nvidia.com/gpu: 2"),
                                "usage",
                                "--from",
                                "-",
                                "-n",
                                "default")
                        .out())
                .containsOnlyOnce("nvidia.com/gpu (not enforced)");
    }

    @Test
    void shouldSizeTheClaimsThatPodsBring() {
        String volumes = "spark.kubernetes.executor.volumes.persistentVolumeClaim.v.options.";
        String spark = SPARK + "  executor: {instances: 3}\n  sparkConf: {" + volumes + "sizeLimit: 10Gi, " + volumes
                + "storageClass: gold}";
        assertThat(Stream.of(
                        spark,
                        statefulSet(3),
                        job("j", "", "parallelism: 3,")
                                .replace(
                                        "containers",
                                        "volumes: [{name: v, ephemeral: {volumeClaimTemplate: " + VOLUME
                                                + "}}], containers")))
                .map(manifest -> Call.of(manifest, "size", "-f", "-", "-o", "json")
                        .json()
                        .at("/items/0/total/requests.storage")
                        .asLong())
                .containsOnly(30L << 30);
    }

    @Test
    void shouldAskOnlyForTheClaimsThatAStatefulSetLacksAndGiveItThoseThatItHas() {
        String live = quota("requests.storage: 30Gi")
                + object("v1 PersistentVolumeClaim data-my-db-0", "", "spec: {resources: {requests: {storage: 20Gi}}}")
                + statefulSet(1);
        assertThat(Stream.of(2, 3)
                        .map(replicas -> fit(live, statefulSet(replicas)).exit()))
                .containsExactly(0, 1);
        assertThat(Call.of(live, "pods", "--from", "-", "-n", "default", "--holding", "storage", "StatefulSet/my-db")
                        .out())
                .containsPattern("data-my-db-0 +my-db .* 20Gi");
    }

    @Test
    void shouldGiveAClaimToItsPodsApplicationInEitherOrder() {
        String claim = object(
                "v1 PersistentVolumeClaim scratch",
                owner("v1 Pod web-0"),
                "spec: {resources: {requests: {storage: 1Gi}}}");
        assertThat(Stream.of(claim + podsOfWeb(1), podsOfWeb(1) + claim))
                .allSatisfy(live -> assertThat(Call.of(live, "usage", "--from", "-", "-n", "default", "-o", "json")
                                .json()
                                .at("/items/0/applications"))
                        .singleElement()
                        .satisfies(web -> assertThat(
                                        web.at("/held/requests.storage").asLong())
                                .isEqualTo(1 << 30)));
    }

    @Test
    void shouldNotVouchForDevicesThatItCannotSeeAndWarnOfAPodThatNoNodeHolds() {
        String live = quota("gpu.deviceclass.resource.k8s.io/devices: 1")
                + object("v1 Node small", "", "status: {allocatable: {cpu: 500m}}");
        Call call = fit(
                live, pod("p", "", ONE_CORE + ", resourceClaims: [{name: g, resourceClaimTemplateName: gpus}]", ""));
        assertThat(call.exit()).isEqualTo(3);
        assertThat(call.out())
                .contains("ResourceClaimTemplate gpus", "no node that the cluster has now could hold one pod");
    }

    @Test
    void shouldSayWhoIsRefusedAndWhoHoldsTheQuotaWithoutWorking() {
        String live = quota("cpu: 5")
                + deployment("replicas: 4,", ONE_CORE)
                + podsOfWeb(2)
                + job("nightly", "", "")
                + pod(
                        "looping",
                        "labels: {team: ml}, creationTimestamp: '2026-02-20T00:00:00Z',",
                        ONE_CORE.replace("cpu: 1", "cpu: 3"),
                        "containerStatuses: [{name: c, state: {waiting: {reason: CrashLoopBackOff}}}]");
        assertThat(Call.of(live, "why", "--from", "-", "-n", "default")
                        .out()
                        .lines()
                        .map(line -> line.replaceAll(" +", " ")))
                .containsSubsequence(
                        "Refused: 2 applications",
                        "web Deployment 2 q cpu 2 2",
                        "nightly Job 1 q cpu 1 1",
                        "Quota q has 5 of 5 cpu in use, and 3 of that does no work:",
                        "looping Pod ml 9d 3 3 CrashLoopBackOff",
                        "web Deployment 2");
        assertThat(Call.of(live, "why", "--from", "-").out()).containsPattern("default +2 +web");
        assertThat(Call.of(live, "pods", "--from", "-", "-n", "default", "-o", "json")
                        .json()
                        .get("items"))
                .map(pod -> pod.get("name").asText())
                .containsExactly("looping", "web-0", "web-1");
    }

    private Call fit(String live, String manifest, String... more) {
        try {
            Path file = Files.writeString(folder.resolve("live.yaml"), live);
            return Call.of(
                    manifest,
                    Stream.concat(Stream.of("fit", "-f", "-", "--from", file.toString()), Stream.of(more))
                            .toArray(String[]::new));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String object(String what, String metadata, String body) {
        String[] parts = what.split(" ", -1);
        return "---\n{apiVersion: %s, kind: %s, metadata: {%s name: %s}, %s}\n"
                .formatted(parts[0], parts[1], metadata, parts[2], body);
    }

    private static String owner(String what) {
        return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, controller: true}],"
                .formatted((Object[]) what.split(" ", -1));
    }

    private static String quota(String hard) {
        return object("v1 ResourceQuota q", "", "spec: {hard: {" + hard + "}}");
    }

    private static String pod(String name, String metadata, String spec, String status) {
        return object("v1 Pod " + name, metadata, "spec: {" + spec + "}, status: {" + status + "}");
    }

    private static String podsOfWeb(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> pod(
                        "web-" + i,
                        "labels: {pod-template-hash: h}," + owner("apps/v1 ReplicaSet web-h"),
                        ONE_CORE,
                        ""))
                .collect(Collectors.joining());
    }

    private static String deployment(String spec, String pod) {
        return object("apps/v1 Deployment web", "", "spec: {" + spec + " template: {spec: {" + pod + "}}}");
    }

    private static String statefulSet(int replicas) {
        return object(
                "apps/v1 StatefulSet my-db",
                "",
                "spec: {replicas: " + replicas + ", volumeClaimTemplates: [" + VOLUME + "], template: {spec: {"
                        + ONE_CORE + "}}}");
    }

    private static String job(String name, String metadata, String spec) {
        return object("batch/v1 Job " + name, metadata, "spec: {" + spec + " template: {spec: {" + ONE_CORE + "}}}");
    }

    private static String cronJob(String policy) {
        return object(
                "batch/v1 CronJob nightly",
                "",
                "spec: {concurrencyPolicy: " + policy + ", jobTemplate: {spec: {template: {spec: {" + ONE_CORE
                        + "}}}}}");
    }
}
