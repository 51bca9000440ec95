package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NamespaceableResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.podledger.e2e.support.ClaimMixes;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Mixes;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Seed;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.quota.QuotaKeys;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The real API server and quota controller are the oracle for fit and for the quota sums. */
class AdmissionIT {
    private static final int MIXES = Integer.getInteger("mixes", 220);

    private static final int SEED = Seed.of("mixes", 0);

    private static KubernetesClient cluster;
    private static Product up;
    private static String lastRefusal = "";

    @BeforeAll
    static void start() {
        ControlPlane plane = ControlPlane.second();
        cluster = plane.client();
        for (String name : List.of("high", "low")) {
            object("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: " + name + "}, value: 1}")
                    .create();
        }
        up = Product.start("up " + TestKafka.flags("admission.") + " --data-dir " + Shell.directory("data")
                + " --kubeconfig " + plane.kubeconfig());
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(up).ifPresent(Product::close);
    }

    @Test
    void shouldAgreeWithTheApiServerOnEveryMix() {
        List<Mixes> mixes =
                IntStream.range(SEED, SEED + MIXES).mapToObj(Mixes::new).toList();
        int ranges = 0;
        for (int i = 0; i < MIXES; i++) {
            Mixes mix = mixes.get(i);
            String namespace = "mix-" + i;
            object("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}")
                    .create();
            IntStream.range(0, mix.upTo(3))
                    .forEach(n -> create(namespace, Mixes.pod("old-" + n, mix.spec() + mix.deadline())));
            ranges += mix.upTo(1) == 0 && create(namespace, mix.limitRange()) ? 1 : 0;
        }
        awaitControllerSawAllPods("after-mixes");
        for (int i = 0; i < MIXES; i++) {
            for (int n = mixes.get(i).upTo(2); n >= 0; n--) {
                assertThat(create("mix-" + i, mixes.get(i).quota("q" + n))).isTrue();
            }
        }
        int made = ranges;
        eventually(() -> assertThat(up.get("/v1/status").at("/clusters/0/kinds"))
                .anyMatch(kind -> kind.get("kind").asText().equals("LimitRange")
                        && kind.get("objects").asInt() == made));
        var verdicts = new ArrayList<Boolean>();
        var disagreements = new ArrayList<String>();
        for (int i = 0; i < MIXES; i++) {
            String namespace = "mix-" + i;
            awaitSettled(namespace);
            Mixes mix = mixes.get(i);
            int count = 1 + mix.upTo(2);
            boolean deployment = count > 1 && mix.upTo(1) == 0;
            String spec = mix.spec() + (deployment ? "" : mix.deadline());
            String manifest = count == 1
                    ? Mixes.pod("new", spec)
                    : (deployment
                                    ? "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: "
                                    : "{apiVersion: batch/v1, kind: Job, spec: {parallelism: ")
                            + count + ", template: {spec: {" + spec + "}}}, metadata: {name: new}}";
            JsonNode answer = up.post("/v1/namespaces/" + namespace + "/fit", manifest);
            boolean admitted = IntStream.range(0, count).allMatch(n -> create(namespace, Mixes.pod("new-" + n, spec)));
            verdicts.add(admitted);
            if (!answer.get("verdict").asText().equals(admitted ? "fits" : "does_not_fit")) {
                disagreements.add(namespace + " " + manifest + ": " + answer.get("reason") + ", but "
                        + (admitted ? "admitted" : lastRefusal));
            }
        }
        assertThat(disagreements).isEmpty();
        assertThat(Collections.frequency(verdicts, true))
                .as("how many were admitted")
                .isBetween(MIXES / 4, MIXES * 3 / 4);
    }

    @Test
    void shouldSumToStatusUsedAfterChurn() {
        var mix = new Mixes(-1);
        object("{apiVersion: v1, kind: Namespace, metadata: {name: churn}}").create();
        var pods = cluster.pods().inNamespace("churn");
        for (int step = 0; step < 300; step++) {
            String name = "p" + mix.upTo(39);
            Pod pod = pods.withName(name).get();
            if (pod == null) {
                create("churn", Mixes.pod(name, mix.spec() + mix.deadline()));
            } else if (mix.upTo(1) == 0) {
                pods.withName(name).delete();
            } else if (pod.getStatus().getPhase().equals("Pending")) {
                pod.getStatus()
                        .setPhase(List.of("Running", "Succeeded", "Failed").get(mix.upTo(2)));
                pods.resource(pod).updateStatus();
            }
            if (step % 20 == 0) {
                // Roomy, so that they count without refusing.
                create(
                        "churn",
                        mix.quota("q" + step)
                                .replaceAll("(pods|cpu|gpu): \\w+", "$1: 999")
                                .replaceAll("memory: [\\w.]+", "memory: 9Ti"));
            }
        }
        // A recount that races with a creation leaves status.used short for five minutes. An edit brings a new one.
        awaitControllerSawAllPods("after-churn");
        cluster.resourceQuotas()
                .inNamespace("churn")
                .resources()
                .forEach(quota -> quota.patch(
                        PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"hard\":{\"pods\":\"1000\"}}}"));
        awaitSettled("churn");
        assertThat(up.get("/v1/namespaces/churn").get("quotas"))
                .hasSize(15)
                .filteredOn(quota -> quota.get("held").size() > 1)
                .hasSizeGreaterThan(5);
    }

    /** The API server itself says what an object takes: the quota is then set to just that, and to one unit less. */
    @Test
    void shouldAgreeOnClaimsAndClassesAtTheBoundaryAndOneUnitPastIt() {
        ControlPlane plane = ControlPlane.second();
        plane.withInput(ClaimMixes.CLASSES, "apply", "-f", "-").output();
        try {
            object("{apiVersion: v1, kind: Namespace, metadata: {name: claims}}")
                    .create();
            ClaimMixes.quotas().forEach(quota -> create("claims", quota));
            eventually(() -> assertThat(up.get("/v1/status").at("/clusters/0/kinds"))
                    .filteredOn(kind -> kind.get("kind").asText().matches("(Storage|Runtime|Priority)Class.*"))
                    .map(kind -> kind.get("objects").asInt())
                    .containsExactly(5, 1, 2));
            var bounds = new HashSet<String>();
            for (int seed = 0; seed < MIXES / 8; seed++) {
                String manifest = new ClaimMixes(SEED + seed).object("new-" + seed);
                awaitSettled("claims");
                Map<List<String>, BigDecimal> before = used("claims");
                assertThat(create("claims", manifest)).as(lastRefusal).isTrue();
                Map<List<String>, BigDecimal> grown = used("claims");
                grown.entrySet().removeIf(line -> line.getValue().compareTo(before.get(line.getKey())) == 0);
                List<String> bound = grown.keySet().stream()
                        .sorted(Comparator.comparing((List<String> key) -> bounds.contains(key.toString()))
                                .thenComparing(Object::toString))
                        .findFirst()
                        .orElseThrow();
                bounds.add(bound.toString());
                BigDecimal exactly =
                        grown.get(bound).multiply(BigDecimal.valueOf(2)).subtract(before.get(bound));
                String twin = manifest.replace("new-", "twin-");
                for (BigDecimal hard : List.of(
                        exactly.subtract(new BigDecimal(bound.get(1).endsWith("cpu") ? "0.001" : "1")), exactly)) {
                    setHard(bound, hard.toPlainString());
                    JsonNode answer = up.post("/v1/namespaces/claims/fit", twin);
                    assertThat(List.of(answer.get("verdict").asText().equals("fits"), create("claims", twin)))
                            .as("%s at %s %s: %s", twin, bound, hard, answer)
                            .containsOnly(hard.compareTo(exactly) == 0);
                }
                setHard(bound, "1000000000000000");
            }
            assertThat(bounds).hasSizeGreaterThan(10);
        } finally {
            plane.withInput(ClaimMixes.CLASSES, "delete", "-f", "-").output();
        }
    }

    /** By the quota's name and its key. */
    private static Map<List<String>, BigDecimal> used(String namespace) {
        var used = new HashMap<List<String>, BigDecimal>();
        cluster.resourceQuotas()
                .inNamespace(namespace)
                .list()
                .getItems()
                .forEach(quota -> quota.getStatus()
                        .getUsed()
                        .forEach((key, value) ->
                                used.put(List.of(quota.getMetadata().getName(), key), value.getNumericalAmount())));
        return used;
    }

    private static void setHard(List<String> bound, String hard) {
        // The edit brings a recount, which must not race with the object that was just made.
        awaitSettled("claims");
        cluster.resourceQuotas()
                .inNamespace("claims")
                .withName(bound.get(0))
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"spec\":{\"hard\":{\"" + bound.get(1) + "\":\"" + hard + "\"}}}");
        BigInteger expected = new BigDecimal(hard)
                .movePointRight(bound.get(1).endsWith("cpu") ? 3 : 0)
                .toBigInteger()
                .min(Amount.CAP);
        eventually(() -> assertThat(up.get("/v1/namespaces/claims").get("quotas"))
                .anyMatch(quota -> quota.get("name").asText().equals(bound.get(0))
                        && quota.get("hard")
                                .path(QuotaKeys.ofQuota(bound.get(1)))
                                .bigIntegerValue()
                                .equals(expected)));
        awaitSettled("claims");
    }

    /** The quota controller counts from a cache. Once a new quota counts the latest pod, that cache has every pod. */
    private static void awaitControllerSawAllPods(String namespace) {
        object("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}")
                .create();
        object("{apiVersion: v1, kind: Pod, metadata: {name: latest}, spec: {containers: [{name: c, image: i}]}}")
                .inNamespace(namespace)
                .create();
        eventually(() -> {
            create(
                    namespace,
                    "{apiVersion: v1, kind: ResourceQuota, metadata: {generateName: q}, spec: {hard: {pods: 9}}}");
            assertThat(cluster.resourceQuotas().inNamespace(namespace).list().getItems())
                    .anyMatch(quota -> quota.getStatus() != null
                            && String.valueOf(quota.getStatus().getUsed().get("pods"))
                                    .equals("1"));
        });
    }

    /** Until our sum, our copy of status.used and the cluster's own are all the same. */
    private static void awaitSettled(String namespace) {
        eventually(() -> {
            List<ResourceQuota> real =
                    cluster.resourceQuotas().inNamespace(namespace).list().getItems();
            JsonNode ours = up.get("/v1/namespaces/" + namespace).get("quotas");
            assertThat(ours).hasSameSizeAs(real);
            for (ResourceQuota quota : real) {
                var used = new HashMap<String, BigInteger>();
                quota.getStatus()
                        .getUsed()
                        .forEach((key, value) -> used.put(
                                key.replaceFirst("^(cpu|memory)$", "requests.$1")
                                        .replace(".cpu", ".millicpu"),
                                value.getNumericalAmount()
                                        .movePointRight(key.endsWith("cpu") ? 3 : 0)
                                        .setScale(0, RoundingMode.CEILING)
                                        .toBigInteger()));
                assertThat(used).hasSameSizeAs(quota.getSpec().getHard());
                assertThat(ours)
                        .filteredOn(line -> line.get("name")
                                .asText()
                                .equals(quota.getMetadata().getName()))
                        .singleElement()
                        .satisfies(line -> {
                            assertThat(line.get("held"))
                                    .as(namespace + " " + line)
                                    .isEqualTo(Json.tree(Amount.of(used)));
                            assertThat(line.get("drift")).isEmpty();
                        });
            }
        });
    }

    // Without the marker, fabric8 takes YAML in braces for JSON.
    private static NamespaceableResource<HasMetadata> object(String yaml) {
        return cluster.resource("---\n" + yaml);
    }

    private static boolean create(String namespace, String yaml) {
        try {
            object(yaml).inNamespace(namespace).create();
            return true;
        } catch (KubernetesClientException e) {
            assertThat(e.getCode()).as(e.getMessage()).isIn(403, 422);
            lastRefusal = e.getStatus().getMessage();
            return false;
        }
    }
}
