package io.podledger.api.peer;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.Viewer;
import io.podledger.api.access.Access;
import io.podledger.api.access.ByKubernetes;
import io.podledger.api.access.Endpoint;
import io.podledger.api.route.Problems;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Calls to the other instances. They are taken to have this one's scheme, and its tokens. */
public final class Peers {
    /** Marks a call that must be answered from local state or refused, so that none can go round in a loop. */
    public static final String FORWARDED = "Podledger-Forwarded";

    public static final String ASK_PATH = "/internal/ask/";

    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration SHORT_PATIENCE = Duration.ofSeconds(2);

    /** Within the 3 s that the chart gives the webhook. */
    private static final Duration REVIEW_PATIENCE = Duration.ofMillis(2500);

    private static final Duration LONG_PATIENCE = Duration.ofSeconds(45);

    /** One partition's share of a question. */
    public record Inquiry(int partition, boolean stale, Viewer viewer, JsonNode ask) {}

    private final Endpoint own;
    private final @Nullable SSLContext trust;
    private @Nullable HttpClient client;

    /** With no trust of its own, it has the JDK's. */
    public Peers(Endpoint own, @Nullable SSLContext trust) {
        this.own = own;
        this.trust = trust;
    }

    <T> CompletableFuture<T> ask(String address, int partition, boolean stale, PartitionQuery<T> query, Viewer viewer) {
        HttpRequest.Builder request = ownRequest(address, ASK_PATH + PeerQueries.nameOf(query.getClass()))
                .timeout(query.isSlow() ? LONG_PATIENCE : PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofByteArray(
                        Json.write(new Inquiry(partition, stale, viewer, Json.tree(query)))));

        JavaType answer = Json.MAPPER.constructType(query.getClass()).findTypeParameters(PartitionQuery.class)[0];
        return send(address, request).thenApply(response -> {
            try {
                if (response.statusCode() != HttpStatus.OK.getCode()) {
                    throw Problems.failureOf(
                            response.statusCode(),
                            address,
                            Json.MAPPER.readTree(response.body()).path("detail").asText());
                }
                return Json.MAPPER.readValue(response.body(), answer);
            } catch (IOException e) {
                throw Failure.unavailable("the instance at " + address + " gave an answer that this one cannot read");
            }
        });
    }

    CompletableFuture<Map<String, String>> settingsOf(String address) {
        HttpRequest.Builder request = ownRequest(address, PeerSettings.PATH).timeout(SHORT_PATIENCE);

        return send(address, request)
                .thenApply(response -> response.statusCode() == HttpStatus.OK.getCode()
                        ? Json.read(response.body(), JsonNode.class)
                                .propertyStream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        field -> field.getValue().asText()))
                        : Map.of());
    }

    /** Passes an AdmissionReview on, with the token that it came with. */
    public CompletableFuture<HttpResponse<byte[]>> forwardReview(String address, Context original, byte[] body) {
        String query = original.queryString() == null ? "" : "?" + original.queryString();
        HttpRequest.Builder request = request(address, original.path() + query)
                .timeout(REVIEW_PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        Optional.ofNullable(original.header("Authorization"))
                .ifPresent(header -> request.header("Authorization", header));
        return send(address, request);
    }

    /** Passes a request on with the caller's own token, so that the other instance holds it to the same grant. */
    public CompletableFuture<HttpResponse<byte[]>> forward(
            String address, Context original, Route route, Question question, byte @Nullable [] body) {
        HttpRequest.Builder request = request(address, route.target(question.parameters()))
                .timeout(PATIENCE)
                .method(
                        body == null ? "GET" : "POST",
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body));
        if (own.access() instanceof Access.ByToken || own.access() instanceof ByKubernetes) {
            request.header("Authorization", original.header("Authorization"));
        }
        return send(address, request);
    }

    /** With this instance's token, and not a caller's. */
    private HttpRequest.Builder ownRequest(String address, String target) {
        HttpRequest.Builder request = request(address, target);
        own.access().credentials().ifPresent(header -> request.header("Authorization", header));
        return request;
    }

    private HttpRequest.Builder request(String address, String target) {
        return HttpRequest.newBuilder(URI.create(own.scheme() + "://" + address + target))
                .header(FORWARDED, "1");
    }

    private CompletableFuture<HttpResponse<byte[]>> send(String address, HttpRequest.Builder builder) {
        HttpRequest request = builder.build();
        if (own.staysOnThisMachine() && !isLoopback(request.uri().getHost())) {
            return CompletableFuture.failedFuture(
                    Failure.unavailable(
                            "the instance at " + address
                                    + " is not asked, since a cluster's tokens would travel in the clear: give every instance --tls-cert"));
        }
        // The request's own time-out ends with the headers, and an instance can stall after them.
        return client().sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                .orTimeout(request.timeout().orElseThrow().multipliedBy(2).toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(error -> {
                    throw Failure.unavailable(
                            "the instance at " + address + " does not answer: " + Failure.rootMessage(error));
                });
    }

    private static boolean isLoopback(String host) {
        try {
            return InetAddress.getByName(host).isLoopbackAddress();
        } catch (UnknownHostException e) {
            return false;
        }
    }

    // Made late: a lone instance never needs it, and it is slow to start.
    private synchronized HttpClient client() {
        if (client == null) {
            HttpClient.Builder builder = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(Duration.ofSeconds(3))
                    .proxy(HttpClient.Builder.NO_PROXY);
            client = (trust == null ? builder : builder.sslContext(trust)).build();
        }
        return client;
    }
}
