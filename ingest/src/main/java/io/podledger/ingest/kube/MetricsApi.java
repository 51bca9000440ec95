package io.podledger.ingest.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.ingest.MetricsSource;
import io.podledger.kinds.metrics.PodMetricsReader;
import io.podledger.kinds.metrics.PodUsage;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.event.Sampling;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists {@code metrics.k8s.io}, which cannot be watched. */
final class MetricsApi implements MetricsSource {
    private final ApiServer server;

    MetricsApi(ApiServer server) {
        this.server = server;
    }

    @Override
    public Sampling.State read(@Nullable String namespace, Consumer<PodUsage> each) {
        return list(
                "metrics.k8s.io/v1beta1", namespace, "pods", item -> read(item).ifPresent(each));
    }

    @Override
    public Sampling.State readCheckpoints(@Nullable String namespace, Consumer<JsonNode> each) {
        return list("autoscaling.k8s.io/v1", namespace, "verticalpodautoscalercheckpoints", each);
    }

    private Sampling.State list(String version, @Nullable String namespace, String plural, Consumer<JsonNode> each) {
        String path = "apis/" + version + "/" + (namespace == null ? "" : "namespaces/" + namespace + "/") + plural;
        try {
            var response = server.download(path).join();
            if (response.code() == HttpURLConnection.HTTP_NOT_FOUND) {
                return Sampling.State.ABSENT;
            } else if (response.code() == HttpURLConnection.HTTP_FORBIDDEN) {
                return Sampling.State.FORBIDDEN;
            } else if (!response.isSuccessful()) {
                return Sampling.State.UNREACHABLE;
            }
            readItems(response.body(), each);
            return Sampling.State.LIVE;
        } catch (CompletionException | IOException e) {
            return Sampling.State.UNREACHABLE;
        }
    }

    // Item by item: metrics-server does not page, and a large cluster's list would be a very large tree.
    private static void readItems(InputStream body, Consumer<JsonNode> each) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(body)) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        each.accept(Json.MAPPER.readTree(parser));
                    }
                }
                parser.skipChildren();
            }
        }
    }

    private static Optional<PodUsage> read(JsonNode item) {
        try {
            return Optional.of(PodMetricsReader.read(item));
        } catch (ProblemException e) {
            // Its pod then shows as not measured, and the rest stand.
            return Optional.empty();
        }
    }
}
