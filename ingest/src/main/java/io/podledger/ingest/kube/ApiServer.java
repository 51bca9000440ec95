package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.read.Kind;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The few things that ingest asks of an API server. It only ever reads. */
final class ApiServer implements AutoCloseable {
    private static final long PAGE_SIZE = 500;
    private static final int PROBE_TIMEOUT_SECONDS = 6;
    private static final int LIST_TIMEOUT_SECONDS = 60;

    /** What one informer follows: a kind, in one namespace or in all. */
    record Target(Kind kind, @Nullable String namespace) {
        @Override
        public String toString() {
            return kind + (namespace == null ? "" : " in " + namespace);
        }
    }

    /**
     * The answer to a short watch beside the informer's.
     *
     * @param code the HTTP status, or that of an error event
     * @param changed something has happened since the version asked about
     */
    record Probe(int code, boolean changed) {}

    private final KubernetesClient client;

    ApiServer(Config config) {
        config.setRequestTimeout(LIST_TIMEOUT_SECONDS * 1000);
        config.setRequestRetryBackoffLimit(2);
        config.setUserAgent("podledger");
        config.setMaxConcurrentRequests(1024);
        config.setMaxConcurrentRequestsPerHost(1024);
        // One dead HTTP/2 connection would take every later request down with it.
        config.setHttp2Disable(true);
        KubernetesSerialization serialization = RawResources.serialization();
        // Untyped, so that a field of the wrong type flags one object instead of stopping its informer.
        Kind.ALL.forEach(kind -> serialization.registerKubernetesResource(
                apiVersion(kind), kind.groupKind().kind(), GenericKubernetesResource.class));
        // Handlers run on the thread that reads the response. Otherwise fabric8 queues whole objects without bound.
        client = new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(serialization)
                .withTaskExecutor(Runnable::run)
                .build();
    }

    /** How many seconds our clock is ahead of the server's, if it says. Throws a Failure if it cannot be reached. */
    OptionalLong clockSkew(InstantSource clock) {
        Instant asked = clock.instant();
        HttpResponse<String> response = fetch("version");
        Instant answered = clock.instant();
        try {
            Instant theirs = DateTimeFormatter.RFC_1123_DATE_TIME.parse(
                    requireNonNullElse(response.header("Date"), ""), Instant::from);
            // The header has whole seconds, and was written at some time during the call.
            long ahead = Duration.between(theirs, asked).toSeconds();
            return OptionalLong.of(
                    ahead > 0
                            ? ahead
                            : Math.min(0, Duration.between(theirs, answered).toSeconds()));
        } catch (DateTimeParseException e) {
            return OptionalLong.empty();
        }
    }

    @Nullable
    String clusterUid() {
        HttpResponse<String> response = fetch("api/v1/namespaces/kube-system");
        return response.isSuccessful()
                ? firstObject(response.body()).path("metadata").path("uid").textValue()
                : null;
    }

    SharedIndexInformer<GenericKubernetesResource> informer(Target target) {
        Kind kind = target.kind;
        var all = client.genericKubernetesResources(new ResourceDefinitionContext.Builder()
                .withGroup(kind.groupKind().group())
                .withVersion(kind.version())
                .withKind(kind.groupKind().kind())
                .withPlural(kind.plural())
                .withNamespaced(kind.isNamespaced())
                .build());
        Informable<GenericKubernetesResource> scoped;
        if (target.namespace == null) {
            scoped = all.inAnyNamespace();
        } else {
            scoped = kind.isNamespaced()
                    ? all.inNamespace(target.namespace)
                    : all.withField("metadata.name", target.namespace);
        }
        return scoped.withLimit(PAGE_SIZE).runnableInformer(0).itemStore(new NoStore());
    }

    CompletableFuture<Probe> probe(Target target, String resourceVersion) {
        Kind kind = target.kind;
        String path = (kind.groupKind().group().isEmpty() ? "api/" : "apis/") + apiVersion(kind) + "/";
        String query = "?watch=true&timeoutSeconds=1&resourceVersion=" + URLEncoder.encode(resourceVersion, UTF_8);
        if (target.namespace != null && kind.isNamespaced()) {
            path += "namespaces/" + target.namespace + "/";
        } else if (target.namespace != null) {
            query += "&fieldSelector=metadata.name%3D" + target.namespace;
        }
        return get(path + kind.plural() + query).thenApply(response -> {
            if (!response.isSuccessful()) {
                return new Probe(response.code(), false);
            }
            JsonNode event = firstObject(response.body());
            return event.path("type").asText().equals("ERROR")
                    ? new Probe(event.path("object").path("code").asInt(500), false)
                    : new Probe(response.code(), event.has("type"));
        });
    }

    private HttpResponse<String> fetch(String path) {
        HttpResponse<String> response;
        try {
            response = get(path).join();
        } catch (CompletionException e) {
            String why = e.getCause() instanceof TimeoutException ? "no answer" : Failure.rootMessage(e);
            throw Failure.unavailable("cannot reach the API server at " + client.getMasterUrl() + ": " + why);
        }
        if (response.code() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            throw Failure.unavailable("the API server at " + client.getMasterUrl()
                    + " refused the credentials: log in again, or check --context");
        }
        return response;
    }

    CompletableFuture<HttpResponse<InputStream>> download(String path) {
        return get(path, InputStream.class, LIST_TIMEOUT_SECONDS);
    }

    private CompletableFuture<HttpResponse<String>> get(String pathAndQuery) {
        return get(pathAndQuery, String.class, PROBE_TIMEOUT_SECONDS);
    }

    private <T> CompletableFuture<HttpResponse<T>> get(String pathAndQuery, Class<T> body, int seconds) {
        var http = client.getHttpClient();
        var request = http.newHttpRequestBuilder()
                .uri(URLUtils.join(client.getMasterUrl().toString(), pathAndQuery))
                .timeout(seconds, TimeUnit.SECONDS)
                .build();
        return http.sendAsync(request, body).orTimeout(seconds, TimeUnit.SECONDS);
    }

    private static JsonNode firstObject(@Nullable String body) {
        try {
            return Json.MAPPER.readTree(requireNonNullElse(body, ""));
        } catch (JsonProcessingException e) {
            throw Failure.unavailable("the server does not answer as a Kubernetes API server does");
        }
    }

    private static String apiVersion(Kind kind) {
        return kind.groupKind().group().isEmpty()
                ? kind.version()
                : kind.groupKind().group() + "/" + kind.version();
    }

    @Override
    public void close() {
        client.close();
    }
}
