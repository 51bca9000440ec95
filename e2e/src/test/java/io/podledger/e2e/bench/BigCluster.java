package io.podledger.e2e.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Spark executors on a real API server. One is created through the API, and the rest are copies of it that are written
 * straight into etcd: creating them all would take longer than every measurement together.
 */
final class BigCluster {
    private static final int PER_TRANSACTION = 100;
    private static final int MILLICPU = 2000;

    /** The tag and the length before the namespace in an ObjectMeta. */
    private static final String NAMESPACE_FIELD = "\032\007";

    private static final HttpClient ETCD =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ControlPlane plane;
    private final int namespaces;
    private final IntUnaryOperator namespaceOf;
    private int live;

    BigCluster(ControlPlane plane, int namespaces, IntUnaryOperator namespaceOf, int pods) {
        this.plane = plane;
        this.namespaces = namespaces;
        this.namespaceOf = namespaceOf;
        this.live = pods;
        plane.kubectl("create", "-f", "src/test/resources/executor.yaml");
        plane.kubectl(
                "patch",
                "--subresource=status",
                "--type=merge",
                "pod/pod-name",
                "--patch-file",
                "src/test/resources/executor.yaml");
        String pod = template("pods/default/pod-name", "/api/v1/namespaces/default/pods/pod-name");
        plane.kubectl("delete", "pod/pod-name", "--force");
        String namespace = template("namespaces/default", "/api/v1/namespaces/default");
        plane.stopControllers();
        plane.stopApiServer();
        store(
                namespaces,
                index -> "namespaces/" + namespace(index),
                index -> namespace.replace("default", namespace(index)));
        store(
                pods,
                index -> "pods/" + namespaceOfPod(index) + "/" + pod(index),
                index -> pod.replace(NAMESPACE_FIELD + "default", NAMESPACE_FIELD + namespaceOfPod(index))
                        .replace("pod-name", pod(index))
                        .replace("application-name", application(index)));
        // It then fills its cache in one go, as it does after any restart.
        plane.startApiServer();
        Log.PATIENTLY.until(() -> plane.withInput("", "get", "pods", "--namespace", namespace(1))
                .out()
                .contains("Running"));
    }

    // Each name is as long as the one that it replaces, so that the protobuf's lengths stay right.
    static String namespace(int index) {
        return String.format(Locale.ROOT, "ns-%04d", index);
    }

    private static String pod(int index) {
        return String.format(Locale.ROOT, "p%07d", index);
    }

    private String application(int pod) {
        int namespace = namespaceOf.applyAsInt(pod);
        return String.format(Locale.ROOT, "etl-%012d", namespace == 0 ? pod / Workload.PODS_EACH : -namespace);
    }

    private String namespaceOfPod(int pod) {
        return namespace(namespaceOf.applyAsInt(pod));
    }

    /** An object as the API server stored it, with a character for each byte. */
    private String template(String key, String path) {
        String uid = Json.read(plane.kubectl("get", "--raw", path).getBytes(UTF_8), JsonNode.class)
                .at("/metadata/uid")
                .asText();
        JsonNode found = etcd("range", Map.of("key", ("/registry/" + key).getBytes(UTF_8)))
                .json();
        return new String(Base64.getDecoder().decode(found.at("/kvs/0/value").asText()), ISO_8859_1)
                .replace(uid, "object-uid");
    }

    private Product.Reply etcd(String call, Object request) {
        Product.Reply reply = Product.send(
                ETCD,
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + (plane.port() + 1) + "/v3/kv/" + call))
                        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(request))));
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return reply;
    }

    private void store(int count, IntFunction<String> key, IntFunction<String> value) {
        IntStream.range(0, count / PER_TRANSACTION)
                .parallel()
                .map(batch -> batch * PER_TRANSACTION)
                .forEach(first -> {
                    Object puts = IntStream.range(first, first + PER_TRANSACTION)
                            .mapToObj(index -> Map.of(
                                    "requestPut",
                                    Map.of(
                                            "key", ("/registry/" + key.apply(index)).getBytes(UTF_8),
                                            "value",
                                                    value.apply(index)
                                                            .replace(
                                                                    "object-uid",
                                                                    UUID.nameUUIDFromBytes(key.apply(index)
                                                                                    .getBytes(UTF_8))
                                                                            .toString())
                                                            .getBytes(ISO_8859_1))))
                            .toList();
                    etcd("txn", Map.of("success", puts));
                });
    }

    void addQuotas() {
        plane.withInput(
                        IntStream.range(0, namespaces)
                                .mapToObj(
                                        index ->
                                                "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: compute, namespace: "
                                                        + namespace(index)
                                                        + "}\nspec: {hard: {pods: 100, requests.cpu: 200, requests.memory: 1Ti}}\n")
                                .collect(Collectors.joining("---\n")),
                        "create",
                        "-f",
                        "-")
                .output();
    }

    CompletableFuture<?> end(int pod) {
        live--;
        return write(
                "PATCH",
                "api/v1/namespaces/" + namespaceOfPod(pod) + "/pods/" + pod(pod) + "/status",
                "application/merge-patch+json",
                "{\"status\":{\"phase\":\"Succeeded\"}}");
    }

    long millicpu() {
        return (long) live * MILLICPU;
    }

    void awaitTotal(Product serve) {
        Log.PATIENTLY
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(Log.millicpuOf(serve)).isEqualTo(millicpu()));
    }

    /** As a client lists that must not miss a pod: in pages of client-go's size, each parsed for only what is needed. */
    long pagedMillicpu() {
        var http = plane.client().getHttpClient();
        long sum = 0;
        for (String next = ""; next != null; ) {
            var request = http.newHttpRequestBuilder()
                    .uri(plane.client().getMasterUrl() + "api/v1/pods?limit=500&continue="
                            + URLEncoder.encode(next, UTF_8))
                    .build();
            Listed page = Listed.read(
                    http.sendAsync(request, InputStream.class).join().body());
            sum += page.millicpu();
            next = page.metadata.get("continue");
        }
        return sum;
    }

    record Listed(Map<String, String> metadata, List<Item> items) {
        static Listed read(InputStream body) {
            try (body) {
                return Baselines.MAPPER.readValue(body, Listed.class);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        long millicpu() {
            return items.stream()
                    .flatMap(item -> item.spec.containers().stream())
                    .mapToLong(Baselines.Part::millicpu)
                    .sum();
        }
    }

    record Item(Baselines.Spec spec) {}

    /** As a quick program would: one list from the server's cache, parsed as it arrives, and only what is needed. */
    long listedMillicpu() {
        try {
            return Listed.read(new ProcessBuilder(plane.command(
                                    "get", "--disable-compression", "--raw", "/api/v1/pods?resourceVersion=0"))
                            .redirectError(ProcessBuilder.Redirect.INHERIT)
                            .start()
                            .getInputStream())
                    .millicpu();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** So many pods a second are created, start to run, and go after that many seconds, each in the next namespace. */
    Flow churn(int perSecond, int lifeSeconds) {
        String pod =
                plane.kubectl("create", "--dry-run=client", "-o", "json", "-f", "src/test/resources/executor.yaml");
        String run = Long.toString(System.nanoTime() % 1_000_000, Character.MAX_RADIX);
        IntFunction<String> pods = index -> "api/v1/namespaces/" + namespace(index % namespaces) + "/pods";
        IntFunction<String> name = index -> "short-" + run + "-" + index;
        int alive = perSecond * lifeSeconds;
        return new Flow(Integer.MAX_VALUE, perSecond, index -> {
            String body = pod.replace("pod-name", name.apply(index))
                    .replace("application-name", "short-" + run + "-" + index % namespaces)
                    .replace("\"default\"", '"' + namespace(index % namespaces) + '"');
            var unused = write("POST", pods.apply(index), "application/json", body)
                    .thenCompose(created -> write(
                            "PATCH",
                            pods.apply(index) + "/" + name.apply(index) + "/status",
                            "application/merge-patch+json",
                            body));
            if (index >= alive) {
                unused = write(
                        "DELETE",
                        pods.apply(index - alive) + "/" + name.apply(index - alive),
                        "application/json",
                        "{\"gracePeriodSeconds\":0}");
            }
        });
    }

    private CompletableFuture<?> write(String method, String path, String type, String body) {
        var http = plane.client().getHttpClient();
        return http.sendAsync(
                        http.newHttpRequestBuilder()
                                .uri(plane.client().getMasterUrl() + path)
                                .method(method, type, body)
                                .build(),
                        String.class)
                .thenAccept(response ->
                        assertThat(response.isSuccessful()).as(response.body()).isTrue());
    }
}
