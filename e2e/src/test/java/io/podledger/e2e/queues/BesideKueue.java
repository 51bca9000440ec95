package io.podledger.e2e.queues;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Seed;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.model.Json;
import io.podledger.model.amount.Quantity;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/**
 * Asks whether a job would start, submits it, and sees what a real Kueue does. It runs only when named, and needs a cluster to
 * spare that runs Kueue and JobSet. It records each case for {@code QueueTest}.
 */
class BesideKueue {
    private static final int WORLDS = Integer.getInteger("worlds", 40);
    private static final int SEED = Seed.of("worlds", 0);
    private static final int JOBS_EACH = 8;
    private static final String KUBECONFIG = requireNonNull(System.getProperty("kubeconfig"), "give -Dkubeconfig");
    private static final String API = "/apis/kueue.x-k8s.io/v1beta2/";

    private final KubernetesClient cluster = new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(new File(KUBECONFIG)))
            .build();

    @Test
    void shouldSayThatAJobStartsNowJustWhenKueueAdmitsIt() throws IOException {
        var disagreements = new ArrayList<String>();
        var tally = new TreeMap<String, Integer>();
        try (cluster;
                Product up = Product.start("up " + TestKafka.flags("kueue.") + " --metrics off --data-dir "
                        + Shell.directory("data") + " --kubeconfig " + KUBECONFIG);
                var record = new PrintStream(
                        new GZIPOutputStream(Files.newOutputStream(Path.of("target/kueue.jsonl.gz"))), false, UTF_8)) {
            for (int seed = SEED; seed < SEED + WORLDS; seed++) {
                var world = new SeededQueues(seed);
                world.objects.forEach(yaml -> cluster.resource(yaml).create());
                for (int number = 0; number < JOBS_EACH; number++) {
                    List<JsonNode> before = settled(up, world);
                    String job = world.job("j" + number);
                    JsonNode answer = up.post("/v1/namespaces/" + world.namespace + "/fit", job);
                    cluster.resource(job).create();
                    JsonNode condition = outcomeOf(world, "j" + number);
                    boolean admitted = condition.path("status").asText().equals("True");
                    String start = answer.at("/queue/start").asText();
                    tally.merge(
                            start + (answer.at("/queue/reason").asText().contains("borrowed") ? " by borrowing" : "")
                                    + ", and Kueue says "
                                    + condition.path("reason").asText(),
                            1,
                            Integer::sum);
                    if (!start.equals("unknown")
                            && admitted != answer.get("verdict").asText().equals("fits")) {
                        disagreements.add(job + ": " + answer.get("queue") + ", but " + condition);
                    }
                    record.println(Json.tree(Map.of(
                            "cluster",
                            before,
                            "job",
                            new Yaml().load(job),
                            "admitted",
                            admitted,
                            "reason",
                            condition.path("reason").asText())));
                }
                cluster.namespaces().withName(world.namespace).delete();
            }
        }
        tally.forEach((what, count) -> System.out.println(count + " " + what));
        assertThat(disagreements).isEmpty();
    }

    /** The condition QuotaReserved. Behind the head of a strict queue Kueue never tries it, so there it has waited for a while in vain. */
    private JsonNode outcomeOf(SeededQueues world, String job) {
        Callable<JsonNode> condition = () -> workloads(world)
                .filter(one ->
                        one.at("/metadata/ownerReferences/0/name").asText().equals(job))
                .flatMap(one -> one.at("/status/conditions").valueStream())
                .filter(one -> one.get("type").asText().equals("QuotaReserved"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        try {
            return await().pollInterval(Duration.ofMillis(50))
                    .atMost(Duration.ofSeconds(5))
                    .until(
                            condition,
                            found -> !found.path("reason")
                                    .asText("PendingEvaluation")
                                    .equals("PendingEvaluation"));
        } catch (ConditionTimeoutException untried) {
            assertThat(workloads(world))
                    .anyMatch(one ->
                            one.at("/metadata/ownerReferences/0/name").asText().equals(job));
            return Json.tree(Map.of("status", "False", "reason", "Untried"));
        }
    }

    /** The world's objects, once its queues' statuses have all the Workloads, and podledger has those. */
    private List<JsonNode> settled(Product up, SeededQueues world) {
        var objects = new ArrayList<JsonNode>();
        eventually(() -> {
            List<JsonNode> queues = named(world, "clusterqueues");
            List<JsonNode> workloads = workloads(world).toList();
            long admitted = workloads.stream()
                    .filter(one -> one.path("status").has("admission"))
                    .count();
            assertThat(queues)
                    .allMatch(queue ->
                            queue.at("/status/conditions/0/reason").asText().matches("Ready|Stopped"));
            assertThat(queues.stream()
                            .mapToLong(queue ->
                                    queue.at("/status/reservingWorkloads").asLong())
                            .sum())
                    .isEqualTo(admitted);
            assertThat(queues.stream()
                            .mapToLong(queue ->
                                    queue.at("/status/pendingWorkloads").asLong())
                            .sum())
                    .isEqualTo(workloads.size() - admitted);
            JsonNode ours = up.get("/v1/queues?namespace=" + world.namespace).get("items");
            assertThat(ours).hasSameSizeAs(queues);
            for (int i = 0; i < queues.size(); i++) {
                JsonNode status = queues.get(i).get("status");
                assertThat(ours.get(i).get("pending").asLong())
                        .isEqualTo(status.path("pendingWorkloads").asLong());
                assertThat(ours.get(i).get("admitted").asLong())
                        .isEqualTo(status.path("reservingWorkloads").asLong());
                assertThat(ours.get(i).has("inactive"))
                        .isEqualTo(status.at("/conditions/0/reason").asText().equals("Stopped"));
                for (JsonNode flavor : status.get("flavorsReservation")) {

                    assertHas(ours.get(i), flavor);
                }
            }
            objects.clear();
            Stream.of(
                            named(world, "resourceflavors"),
                            named(world, "cohorts"),
                            queues,
                            list(API + "namespaces/" + world.namespace + "/localqueues"),
                            list("/api/v1/namespaces?fieldSelector=metadata.name=" + world.namespace),
                            list("/api/v1/namespaces/" + world.namespace + "/limitranges"))
                    .forEach(objects::addAll);
        });
        return objects;
    }

    private static void assertHas(JsonNode queue, JsonNode flavor) {
        for (JsonNode theirs : flavor.get("resources")) {
            String resource = theirs.get("name").asText();
            assertThat(queue.get("quotas"))
                    .filteredOn(quota -> quota.get("flavor").equals(flavor.get("name"))
                            && quota.get("resource").asText().equals(KueueFamily.keyOf(resource)))
                    .singleElement()
                    .satisfies(quota -> assertThat(Stream.of("used", "borrowed")
                                    .map(figure -> quota.get(figure).bigIntegerValue()))
                            .containsExactlyElementsOf(Stream.of("total", "borrowed")
                                    .map(figure -> KueueFamily.valueOf(
                                            resource,
                                            Quantity.parse(theirs.path(figure).asText("0"))))
                                    .toList()));
        }
    }

    private Stream<JsonNode> workloads(SeededQueues world) {
        return list(API + "namespaces/" + world.namespace + "/workloads").stream();
    }

    private List<JsonNode> named(SeededQueues world, String resource) {
        return list(API + resource + "?labelSelector=world=" + world.namespace);
    }

    private List<JsonNode> list(String path) {
        JsonNode list = Json.read(cluster.raw(path).getBytes(UTF_8), JsonNode.class);
        return list.get("items")
                .valueStream()
                .<JsonNode>map(item -> {
                    item.withObject("/metadata").retain("name", "namespace", "labels", "ownerReferences");
                    return ((ObjectNode) item)
                            .put("apiVersion", list.get("apiVersion").asText())
                            .put("kind", list.get("kind").asText().replace("List", ""));
                })
                .toList();
    }
}
