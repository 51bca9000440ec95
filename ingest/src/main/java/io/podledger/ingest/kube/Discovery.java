package io.podledger.ingest.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.spi.KindSpec;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Says whether the cluster serves a kind, which a 404 does not: a proxy, or a server that is starting, gives one too. One thread only. */
final class Discovery {
    /** However many kinds are absent, they cost one request in this time. */
    static final Duration INTERVAL = Duration.ofSeconds(10);

    sealed interface Answer {}

    record Served(String version, String plural) implements Answer {}

    record Absent() implements Answer {}

    record Unknown(Reply reply) implements Answer {}

    private record Asked(long atNanos, CompletableFuture<Reply> reply) {}

    private final ApiServer server;
    private final Executor thread;
    private final Map<String, Asked> asked = new HashMap<>();

    Discovery(ApiServer server, Executor thread) {
        this.server = server;
        this.thread = thread;
    }

    CompletableFuture<Answer> find(KindSpec<?> kind) {
        String group = kind.groupKind().group();
        return get("apis")
                .thenComposeAsync(
                        reply -> {
                            JsonNode groups = reply.json().path("groups");
                            if (!reply.isOk() || !groups.isArray()) {
                                return CompletableFuture.completedFuture(
                                        new Unknown(reply.isOk() ? Reply.unreadable() : reply));
                            }
                            // A custom resource's versions share one stored form. Those of Kubernetes' own kinds differ
                            // more.
                            List<String> versions = groups.valueStream()
                                    .filter(one -> one.path("name").asText().equals(group))
                                    .flatMap(one -> one.path("versions").findValuesAsText("version").stream())
                                    .filter(version -> version.equals(kind.version()) || group.contains("."))
                                    .sorted(Comparator.comparing(version -> !version.equals(kind.version())))
                                    .toList();
                            return firstServing(kind, versions);
                        },
                        thread);
    }

    private CompletableFuture<Answer> firstServing(KindSpec<?> kind, List<String> versions) {
        if (versions.isEmpty()) {
            return CompletableFuture.completedFuture(new Absent());
        }
        return get("apis/" + kind.groupKind().group() + "/" + versions.get(0))
                .thenComposeAsync(
                        reply -> {
                            if (!reply.isOk()) {
                                return CompletableFuture.completedFuture(new Unknown(reply));
                            }
                            // A subresource is listed under its resource's kind too.
                            return reply.json()
                                    .path("resources")
                                    .valueStream()
                                    .filter(resource -> resource.path("kind")
                                                    .asText()
                                                    .equals(kind.groupKind().kind())
                                            && !resource.path("name").asText().contains("/")
                                            && resource.path("namespaced").asBoolean() == kind.isNamespaced())
                                    .findFirst()
                                    .map(resource -> CompletableFuture.<Answer>completedFuture(new Served(
                                            versions.get(0),
                                            resource.path("name").asText())))
                                    .orElseGet(() -> firstServing(kind, versions.subList(1, versions.size())));
                        },
                        thread);
    }

    private CompletableFuture<Reply> get(String path) {
        Asked last = asked.get(path);
        Reply reply = last == null ? null : last.reply.getNow(null);
        Duration wait = reply == null
                        || reply.retryAfter() == null
                        || reply.retryAfter().compareTo(INTERVAL) < 0
                ? INTERVAL
                : reply.retryAfter();
        if (last == null || System.nanoTime() - last.atNanos > wait.toNanos()) {
            last = new Asked(System.nanoTime(), server.get(path, ApiServer.SHORT));
            asked.put(path, last);
        }
        return last.reply;
    }
}
