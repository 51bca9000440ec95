package io.podledger.writeback;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.podledger.model.Failure;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The calls that writeback makes. It retries none, and notes how long the server asks it to wait. */
final class VpaApi implements AutoCloseable {
    static final String VPAS = "verticalpodautoscalers";
    static final String CHECKPOINTS = "verticalpodautoscalercheckpoints";

    /** The API server stores what is nested deeper than Jackson reads by default, and one such object must not stop all. */
    private static final ObjectMapper LENIENT = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private final HttpClient client;
    private final String address;
    private Duration retryAfter = Duration.ZERO;

    /** The CRD has no status subresource, as before VPA 1.0, so the status is part of the object. */
    private boolean statusInObject;

    VpaApi(HttpClient client, String address) {
        this.client = client;
        this.address = address;
    }

    /** Each round looks again, since the CRD may have been upgraded. */
    void forgetTheCrd() {
        statusInObject = false;
    }

    /** In those namespaces, or in all. Throws a Failure unless it has them all. */
    List<JsonNode> list(String plural, @Nullable List<String> namespaces) {
        var items = new ArrayList<JsonNode>();
        for (String namespace : namespaces == null ? List.of("") : namespaces) {
            String token = "";
            do {
                var response =
                        send(request(namespace, plural + "?limit=500&continue=" + URLEncoder.encode(token, UTF_8)));
                if (!response.isSuccessful()) {
                    throw Failure.unavailable("cannot list " + plural + ": HTTP " + response.code()
                            + (response.code() == HttpURLConnection.HTTP_NOT_FOUND
                                    ? "; is the VPA's CRD installed?"
                                    : ""));
                }
                JsonNode page = parse(response.body());
                page.path("items")
                        .forEach(item -> items.add(((ObjectNode) item)
                                .set("metadata", item.withObject("/metadata").without("managedFields"))));
                token = page.at("/metadata/continue").asText();
            } while (!token.isEmpty());
        }
        return items;
    }

    static JsonNode parse(byte[] body) {
        try {
            return LENIENT.readTree(body);
        } catch (IOException e) {
            throw Failure.unavailable("the server does not answer as a Kubernetes API server does");
        }
    }

    /** How long the last answer asked to be left alone. */
    Duration retryAfter() {
        return retryAfter;
    }

    /** Returns the HTTP status. Throws a Failure if no status can be written at all. */
    int apply(Write write) {
        int code = attempt(write);
        if (write.action() != Write.Action.PATCH_STATUS) {
            return code;
        }
        if (code == HttpURLConnection.HTTP_NOT_FOUND && !statusInObject && lacksStatusSubresource()) {
            statusInObject = true;
            code = attempt(write);
        }
        if (code == HttpURLConnection.HTTP_FORBIDDEN && statusInObject) {
            throw Failure.unavailable("the VPA's CRD has no status subresource, and this account may not patch " + VPAS
                    + ": install a newer CRD, or grant that");
        }
        return code;
    }

    private boolean lacksStatusSubresource() {
        var response = send(request("", ""));
        return response.isSuccessful()
                && !parse(response.body())
                        .path("resources")
                        .findValuesAsText("name")
                        .contains(VPAS + "/status");
    }

    private int attempt(Write write) {
        String body = String.valueOf(write.body());
        String checkpoint = CHECKPOINTS + "/" + write.name();
        return send(switch (write.action()) {
                    case PATCH_STATUS ->
                        request(write.namespace(), VPAS + "/" + write.name() + (statusInObject ? "" : "/status"))
                                .patch("application/json-patch+json", body);
                    case CREATE_CHECKPOINT ->
                        request(write.namespace(), CHECKPOINTS).post("application/json", body);
                    case PATCH_CHECKPOINT ->
                        request(write.namespace(), checkpoint).patch("application/json-patch+json", body);
                    case DELETE_CHECKPOINT ->
                        request(write.namespace(), checkpoint).delete("application/json", "{}");
                })
                .code();
    }

    private HttpRequest.Builder request(String namespace, String rest) {
        return client.newHttpRequestBuilder()
                .uri(URLUtils.join(
                        address,
                        "apis/autoscaling.k8s.io/v1/" + (namespace.isEmpty() ? "" : "namespaces/" + namespace + "/")
                                + rest))
                .timeout(30, TimeUnit.SECONDS);
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request) {
        try {
            var response = client.sendAsync(request.build(), byte[].class)
                    .orTimeout(1, TimeUnit.MINUTES)
                    .join();
            String seconds = requireNonNullElse(response.header("Retry-After"), "");
            retryAfter = Duration.ofSeconds(
                    seconds.matches("\\d{1,9}") ? Math.min(Long.parseLong(seconds), LONGEST_WAIT.toSeconds()) : 0);
            return response;
        } catch (CompletionException e) {
            throw Failure.unavailable("cannot reach the API server at " + address + ": " + Failure.rootMessage(e));
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
