package io.podledger.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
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
    private static final HttpClient ETCD =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ControlPlane plane;
    private final int namespaces;
    private final IntUnaryOperator namespaceOf;
    private int live;

    BigCluster(ControlPlane plane, int namespaces, IntUnaryOperator namespaceOf, int pods, boolean bare) {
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
        ObjectNode template = template("/api/v1/namespaces/default/pods/pod-name");
        if (bare) {
            template.withObject("/metadata").remove("managedFields");
            template.withObject("/spec").remove("volumes");
            template.withObject("/spec/containers/0").retain("name", "image", "resources");
            template.withObject("/status").retain("phase", "qosClass");
        }
        String pod = template.toString();
        plane.kubectl("delete", "pod/pod-name", "--force");
        String namespace = template("/api/v1/namespaces/default").toString();
        plane.stopControllers();
        plane.stopApiServer();
        store(
                namespaces,
                index -> "namespaces/ns-" + index,
                index -> namespace.replace("\"default\"", "\"ns-" + index + "\""));
        store(
                pods,
                index -> "pods/ns-" + namespaceOf.applyAsInt(index) + "/pod-" + index,
                index -> pod.replace(
                                "\"namespace\":\"default\"",
                                "\"namespace\":\"ns-" + namespaceOf.applyAsInt(index) + "\"")
                        .replace("pod-name", "pod-" + index)
                        .replace(
                                "application-name",
                                "etl-"
                                        + (namespaceOf.applyAsInt(index) == 0
                                                ? index / 15
                                                : -namespaceOf.applyAsInt(index))));
        // It then fills its cache in one go, as it does after any restart.
        plane.startApiServer();
        Log.PATIENTLY.until(() ->
                plane.withInput("", "get", "pods", "--namespace", "ns-1").out().contains("pod-"));
    }

    private ObjectNode template(String path) {
        var object = (ObjectNode) Json.read(plane.kubectl("get", "--raw", path).getBytes(UTF_8), JsonNode.class);
        object.withObject("/metadata").put("uid", "object-uid").remove("resourceVersion");
        return object;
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
                                                            .getBytes(UTF_8))))
                            .toList();
                    Product.Reply reply = Product.send(
                            ETCD,
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + (plane.port() + 1) + "/v3/kv/txn"))
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(Map.of("success", puts)))));
                    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
                });
    }

    void addQuotas() {
        plane.withInput(
                        IntStream.range(0, namespaces)
                                .mapToObj(
                                        index ->
                                                "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: compute, namespace: ns-"
                                                        + index
                                                        + "}\nspec: {hard: {pods: 100, requests.cpu: 200, requests.memory: 1Ti}}\n")
                                .collect(Collectors.joining("---\n")),
                        "create",
                        "-f",
                        "-")
                .output();
    }

    CompletableFuture<?> end(int pod) {
        live--;
        var http = plane.client().getHttpClient();
        return http.sendAsync(
                        http.newHttpRequestBuilder()
                                .uri(plane.client().getMasterUrl() + "api/v1/namespaces/ns-"
                                        + namespaceOf.applyAsInt(pod) + "/pods/pod-" + pod + "/status")
                                .patch("application/merge-patch+json", "{\"status\":{\"phase\":\"Succeeded\"}}")
                                .build(),
                        String.class)
                .thenAccept(response ->
                        assertThat(response.code()).as(response.body()).isEqualTo(200));
    }

    long millicpu() {
        return (long) live * MILLICPU;
    }

    void awaitTotal(Product serve) {
        Log.PATIENTLY
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(Log.millicpuOf(serve)).isEqualTo(millicpu()));
    }

    /** All the pods in one response, which is thrown away. */
    void download() {
        try (InputStream body = list()) {
            assertThat(body.transferTo(OutputStream.nullOutputStream())).isGreaterThan(live * 1000L);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    record Listed(List<Item> items) {}

    record Item(Baselines.Spec spec) {}

    /** As a quick program would: one list from the server's cache, parsed as it arrives, and only what is needed. */
    long listedMillicpu() {
        try (InputStream body = list()) {
            return Baselines.MAPPER.readValue(body, Listed.class).items.stream()
                    .flatMap(item -> item.spec.containers().stream())
                    .mapToLong(Baselines.Part::millicpu)
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private InputStream list() throws IOException {
        return new ProcessBuilder(
                        plane.command("get", "--disable-compression", "--raw", "/api/v1/pods?resourceVersion=0"))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .getInputStream();
    }
}
