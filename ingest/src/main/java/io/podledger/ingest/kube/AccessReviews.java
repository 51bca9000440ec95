package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.Json;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** TokenReviews and SubjectAccessReviews. One that gets no verdict fails with an UNAVAILABLE Failure. */
public final class AccessReviews implements AutoCloseable {

    /** As the API server gave it: the name, uid, groups and extras. */
    public record Subject(JsonNode user) {

        public String name() {
            return user.path("username").asText();
        }
    }

    /** The attributes of a request, under the field of a review that holds them. */
    public record Action(String field, Map<String, String> attributes) {

        public static final Action SCRAPE =
                new Action("nonResourceAttributes", Map.of("verb", "get", "path", "/metrics"));

        /** The empty namespace stands for all. */
        public static Action on(String verb, String group, String resource, String namespace) {
            return new Action(
                    "resourceAttributes",
                    Map.of("verb", verb, "group", group, "resource", resource, "namespace", namespace));
        }
    }

    /** One of its name that was made later is another. */
    public record Namespace(String name, String uid, Instant createdAt) {}

    private static final String AUDIENCE = "podledger";

    private final ApiServer server;

    public AccessReviews(Kubeconfig cluster) {
        server = new ApiServer(cluster);
    }

    /** Of a token for the API server, or for podledger alone. A review that names no audience takes only the former. */
    public CompletableFuture<Optional<Subject>> subjectOf(String token) {
        return review("authentication", "TokenReview", Map.of("token", token))
                .thenCompose(usual -> usual.path("authenticated").asBoolean()
                        ? CompletableFuture.completedFuture(usual)
                        : review(
                                "authentication",
                                "TokenReview",
                                Map.of("token", token, "audiences", List.of(AUDIENCE))))
                .thenApply(status -> status.path("authenticated").asBoolean()
                        ? Optional.of(new Subject(status.path("user")))
                        : Optional.empty());
    }

    public CompletableFuture<Boolean> may(Subject subject, Action action) {
        ObjectNode spec = subject.user.deepCopy();
        spec.set("user", spec.remove("username"));
        spec.set(action.field, Json.tree(action.attributes));
        return review("authorization", "SubjectAccessReview", spec)
                .thenApply(status -> status.path("allowed").asBoolean());
    }

    public CompletableFuture<List<Namespace>> namespaces() {
        return namespaces("");
    }

    /** By a list, which is the right that podledger has. */
    public CompletableFuture<Optional<Namespace>> namespace(String name) {
        return namespaces("?fieldSelector=" + URLEncoder.encode("metadata.name=" + name, UTF_8))
                .thenApply(found ->
                        found.stream().filter(one -> one.name.equals(name)).findFirst());
    }

    private CompletableFuture<List<Namespace>> namespaces(String query) {
        return server.get("api/v1/namespaces" + query, ApiServer.SHORT).thenApply(reply -> {
            var found = new ArrayList<Namespace>();
            Consumer<JsonNode> add = item -> found.add(new Namespace(
                    item.at("/metadata/name").asText(),
                    item.at("/metadata/uid").asText(),
                    Instants.parse(item.at("/metadata/creationTimestamp").asText())));
            if (!reply.isOk() || ResponseParser.readList(reply.body(), add).isMissingNode()) {
                throw noVerdict(reply, "list namespaces");
            }
            return found;
        });
    }

    private CompletableFuture<JsonNode> review(String group, String kind, Object spec) {
        String version = group + ".k8s.io/v1";
        String resource = kind.toLowerCase(Locale.ROOT) + "s";
        return server.review(
                        "apis/" + version + "/" + resource,
                        Json.write(Map.of("apiVersion", version, "kind", kind, "spec", spec)))
                .thenApply(reply -> {
                    JsonNode status = reply.json().path("status");
                    if (reply.code() != HttpURLConnection.HTTP_CREATED || !status.isObject()) {
                        throw noVerdict(reply, "create " + resource);
                    }
                    return status;
                });
    }

    private static Failure noVerdict(Reply reply, String right) {
        return Failure.unavailable("Kubernetes cannot be asked who may see this: "
                + (reply.code() == HttpURLConnection.HTTP_FORBIDDEN
                        ? "podledger's account may not " + right
                        : reply.why()));
    }

    @Override
    public void close() {
        server.close();
    }
}
