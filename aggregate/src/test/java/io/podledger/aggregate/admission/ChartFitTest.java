package io.podledger.aggregate.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.admission.FitAnswer.Verdict;
import io.podledger.aggregate.query.admission.FitQueries;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An input is judged as it would be installed, and a yes means that all of it was understood. */
class ChartFitTest {
    private final Bench bench = new Bench()
            .start(
                    Kube.namespace("ns"),
                    Kube.quota("requests.cpu: 4"),
                    Kube.of("scheduling.k8s.io/v1", "PriorityClass", "usual").set("/value", 1),
                    Kube.node("a", 8, "c").label("pool", "general"),
                    Kube.node("b", 8, "c").label("pool", "general"),
                    Kube.node("c", 8, "c")
                            .label("pool", "gpu")
                            .set("/spec/taints", "[{key: gpu, effect: NoSchedule}]"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                        | 2
            {tolerations: [{operator: Exists}]}                       | 3
            {tolerations: [{key: gpu}], nodeSelector: {pool: gpu}}    | 1
            {nodeSelector: {pool: gpu}}                               | 0
            """)
    void shouldGiveADaemonSetAPodOnEachNodeThatSuitsIt(String placement, int pods) {
        Kube agent = Kube.of("apps/v1", "DaemonSet", "agent")
                .set("/spec/template/spec", placement)
                .set("/spec/template/spec/containers", containers(1));

        assertThat(fit(web(1), agent).trial().needs().get(Amount.PODS)).isEqualTo(1 + pods);
    }

    @ParameterizedTest
    @CsvSource({"apps/v1, ReplicaSet", "argoproj.io/v1alpha1, Rollout"})
    void shouldCountEveryKindThatMakesPods(String apiVersion, String kind) {
        assertThat(verdict(web(3), web(2).text("/apiVersion", apiVersion).text("/kind", kind)))
                .isEqualTo(Verdict.DOES_NOT_FIT);
    }

    @Test
    void shouldNotSayYesBesideAKindThatMayMakePods() {
        Kube database = Kube.of("postgresql.cnpg.io/v1", "Cluster", "db");

        assertThat(verdict(web(1), Kube.of("monitoring.coreos.com/v1", "ServiceMonitor", "m")))
                .isEqualTo(Verdict.FITS);
        assertThat(fit(web(1), database).trial()).satisfies(trial -> {
            assertThat(trial.verdict()).isEqualTo(Verdict.CANNOT_TELL);
            assertThat(trial.reason()).startsWith("Cluster.postgresql.cnpg.io/db may make pods");
        });
        assertThat(verdict(web(5), database)).isEqualTo(Verdict.DOES_NOT_FIT);
    }

    @Test
    void shouldJudgeAWorkloadAtItsAutoscalersMinimum() {
        Kube hpa = Kube.of("autoscaling/v2", "HorizontalPodAutoscaler", "web")
                .set("/spec", "{minReplicas: 5, maxReplicas: 9, scaleTargetRef: {kind: Deployment, name: web}}");
        Kube keda = Kube.of("keda.sh/v1alpha1", "ScaledObject", "web")
                .set("/spec", "{minReplicaCount: 5, scaleTargetRef: {name: web}}");

        assertThat(verdict(web(1), hpa)).isEqualTo(Verdict.DOES_NOT_FIT);
        assertThat(verdict(web(1), keda)).isEqualTo(Verdict.DOES_NOT_FIT);
        bench.put(web(1));
        assertThat(verdict(job("other", 1), hpa))
                .as("its target is there already")
                .isEqualTo(Verdict.DOES_NOT_FIT);
        bench.put(hpa);
        assertThat(verdict(web(1))).as("it is there already").isEqualTo(Verdict.DOES_NOT_FIT);
    }

    @Test
    void shouldJudgeUnderTheSettingsThatTheInputBrings() {
        Kube urgent = web(1).text("/spec/template/spec/priorityClassName", "urgent");
        Kube bare = web(3).set("/spec/template/spec/containers", "[{name: c}]");

        assertThat(verdict(web(3), Kube.quota("requests.cpu: 2").named("own"))).isEqualTo(Verdict.DOES_NOT_FIT);
        assertThat(verdict(web(6), Kube.quota("requests.cpu: 6"))).isEqualTo(Verdict.FITS);
        assertThat(verdict(web(3), Kube.quota("requests.cpu: 2").in("other"))).isEqualTo(Verdict.FITS);
        assertThat(fit(
                                bare,
                                Kube.of("v1", "LimitRange", "l")
                                        .set("/spec/limits", "[{type: Container, default: {cpu: 2}}]"))
                        .trial()
                        .shortfall())
                .isEqualTo(Amount.of(Amount.CPU, 2000));
        assertThat(verdict(urgent)).isEqualTo(Verdict.DOES_NOT_FIT);
        assertThat(verdict(
                        urgent,
                        Kube.of("scheduling.k8s.io/v1", "PriorityClass", "urgent")
                                .set("/value", 9)))
                .isEqualTo(Verdict.FITS);
    }

    @Test
    void shouldReserveNoRoomByAQuotaThatIsOnlyPromised() {
        assertThat(bench.reserve(web(6), Kube.quota("requests.cpu: 6")).outcome())
                .isEqualTo(Decision.Outcome.REFUSED);
        assertThat(bench.reserve(web(3), Kube.quota("requests.cpu: 6")).outcome())
                .isEqualTo(Decision.Outcome.DONE);
        assertThat(bench.millicpu("committed")).isEqualTo(3000);
    }

    @ParameterizedTest
    @CsvSource({
        "pre-install, FITS, FITS",
        "post-install, DOES_NOT_FIT, FITS",
        "pre-upgrade, FITS, DOES_NOT_FIT",
        "post-upgrade, FITS, DOES_NOT_FIT",
        "test, FITS, FITS",
        "pre-delete, FITS, FITS"
    })
    void shouldJudgeAHookInItsPhase(String phase, Verdict ofAnInstall, Verdict ofAnUpgrade) {
        Kube hook = hook(job("migrate", 2), phase);

        assertThat(verdict(hook, web(3))).isEqualTo(ofAnInstall);
        bench.put(
                web(3),
                Kube.pod("p", 3).ofDeployment("web"),
                job("migrate", 2).set("/status/succeeded", 1).condition("Complete"));
        assertThat(verdict(hook, web(3))).isEqualTo(ofAnUpgrade);
    }

    @Test
    void shouldRunHooksOneAtATimeAndCountThoseThatStay() {
        Kube first = hook(job("a", 4), "pre-install");
        Kube second = hook(job("b", 4), "pre-install");

        assertThat(verdict(web(4), first, second)).isEqualTo(Verdict.FITS);
        bench.put(Kube.quota("count/jobs.batch: 1"));
        assertThat(fit(web(4), first, second).trial().reason())
                .startsWith("with its pre-install hook b: it needs 2 count/jobs.batch");
        assertThat(verdict(job("main", 1), first)).isEqualTo(Verdict.DOES_NOT_FIT);
        assertThat(verdict(
                        job("main", 1),
                        first.text("/metadata/annotations/helm.sh~1hook-delete-policy", "hook-succeeded")))
                .isEqualTo(Verdict.FITS);
    }

    @Test
    void shouldCountObjectsThatAreNotFollowedAsFarAsItCan() {
        Kube service = Kube.of("v1", "Service", "web").set("/spec", "{type: NodePort, ports: [{port: 1}, {port: 2}]}");
        bench.put(Kube.quota("services.nodeports: 3")
                .set("/status", "{hard: {services.nodeports: 3}, used: {services.nodeports: 2}}"));

        assertThat(verdict(web(1), service)).isEqualTo(Verdict.DOES_NOT_FIT);
        assertThat(verdict(
                        web(1),
                        service.text("/spec/type", "ClusterIP"),
                        Kube.quota("services: 5").named("own")))
                .isEqualTo(Verdict.CANNOT_TELL);
        bench.put(web(1));
        assertThat(verdict(web(1), service)).as("the two may be its own").isEqualTo(Verdict.CANNOT_TELL);
    }

    @Test
    void shouldJudgeANamespaceThatDoesNotExistOnlyIfTheInputBringsIt() {
        var fresh = new NamespaceKey(Bench.CLUSTER, "fresh");
        Kube web = web(3).in("fresh");
        var queries = new FitQueries(bench.router());

        assertThatThrownBy(() -> queries.fit(fresh, Submitted.of(web)))
                .hasMessageContaining("there is no namespace fresh");
        assertThat(queries.fit(fresh, Submitted.of(web, Kube.namespace("fresh")))
                        .value()
                        .answer()
                        .fits())
                .isTrue();
        assertThat(queries.fit(
                                fresh,
                                Submitted.of(
                                        web,
                                        Kube.namespace("fresh"),
                                        Kube.quota("pods: 2").in("fresh")))
                        .value()
                        .answer()
                        .fits())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            argoproj.io/v1alpha1      | Workflow | {entrypoint: m, templates: [{name: m, container: {}}], volumeClaimTemplates: [{spec: CLAIM}]}
            jobset.x-k8s.io/v1alpha2  | JobSet   | {replicatedJobs: [{template: {spec: {template: POD}}}], volumeClaimPolicies: [{templates: [{spec: CLAIM}]}]}
            batch.volcano.sh/v1alpha1 | Job      | {tasks: [{replicas: 1, template: POD}], volumes: [{volumeClaim: CLAIM}]}
            leaderworkerset.x-k8s.io/v1 | LeaderWorkerSet | {leaderWorkerTemplate: {workerTemplate: POD, volumeClaimTemplates: [{spec: CLAIM}]}}
            """)
    void shouldCountTheClaimsThatAnOperatorMakes(String apiVersion, String kind, String spec) {
        bench.put(Kube.quota("requests.storage: 100"));

        assertThat(fit(Kube.of(apiVersion, kind, "job")
                                .set(
                                        "/spec",
                                        spec.replace("CLAIM", "{resources: {requests: {storage: 500}}}")
                                                .replace("POD", "{spec: {containers: [{name: c}]}}")))
                        .trial()
                        .shortfall())
                .isEqualTo(Amount.of("requests.storage", 400));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "requests.deviceclass.resource.kubernetes.io/gpus",
                "requests.example.com/gpu",
                "gpus.deviceclass.resource.k8s.io/devices"
            })
    void shouldChargeDevicesUnderEachOfTheirNames(String key) {
        bench.put(
                Kube.quota(key + ": 3"),
                Kube.of("resource.k8s.io/v1", "DeviceClass", "gpus")
                        .text("/spec/extendedResourceName", "example.com/gpu"));

        assertThat(Stream.of(
                        Kube.of("resource.k8s.io/v1", "ResourceClaim", "c")
                                .set("/spec/devices/requests", "[{exactly: {deviceClassName: gpus, count: 4}}]"),
                        Kube.pod("p", 1)
                                .set(
                                        "/spec/containers",
                                        "[{name: c, resources: {limits: {deviceclass.resource.kubernetes.io/gpus: 4}}}]"),
                        Kube.pod("p", 1)
                                .set("/spec/containers", "[{name: c, resources: {limits: {example.com/gpu: 4}}}]")))
                .allSatisfy(manifest ->
                        assertThat(fit(manifest).trial().shortfall()).isEqualTo(Amount.of(key, 1)));
    }

    @Test
    void shouldNeedRoomForBothVersionsOfABlueGreenRollout() {
        Kube shop = web(3).text("/apiVersion", "argoproj.io/v1alpha1").text("/kind", "Rollout");
        bench.put(shop);
        IntStream.range(0, 3)
                .forEach(i -> bench.put(Kube.pod("p" + i, 1)
                        .label("rollouts-pod-template-hash", "h")
                        .ownedBy("apps/v1", "ReplicaSet", "web-h")));
        Kube next = shop.text("/spec/template/metadata/labels/version", "2");

        assertThat(verdict(next.set("/spec/strategy", "{canary: {}}"))).isEqualTo(Verdict.FITS);
        assertThat(fit(next.set("/spec/strategy", "{blueGreen: {}}")).trial().shortfall())
                .isEqualTo(Amount.of(Amount.CPU, 2000));
    }

    @Test
    void shouldCountOnlyTheIndexesThatAJobStillHas() {
        Kube shards = job("shards", 1).set("/spec/parallelism", 4).set("/spec/completions", 4);
        bench.put(shards.set("/status", "{succeeded: 4, completedIndexes: '0,4-6'}"));

        assertThat(fit(shards).trial().needs().get(Amount.PODS)).isEqualTo(3);
    }

    private static Kube hook(Kube object, String phase) {
        return object.text("/metadata/annotations/helm.sh~1hook", phase);
    }

    private static Kube web(int replicas) {
        return Kube.deployment("web", replicas).set("/spec/template/spec/containers", containers(1));
    }

    private static Kube job(String name, int cores) {
        return Kube.of("batch/v1", "Job", name).set("/spec/template/spec/containers", containers(cores));
    }

    private static String containers(int cores) {
        return "[{name: c, resources: {requests: {cpu: " + cores + "}}}]";
    }

    private Verdict verdict(Kube... manifests) {
        return fit(manifests).trial().verdict();
    }

    private FitAnswer fit(Kube... manifests) {
        return new FitQueries(bench.router())
                .fit(Bench.NS, Submitted.of(manifests))
                .value()
                .answer();
    }
}
