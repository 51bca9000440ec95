package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.ingest.Scope;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;

/** One watch request. Its events are put in the scope on the thread that reads them, until it is closed. */
final class OpenWatch {
    /** The API server would end it after 30 to 60 minutes. */
    private static final int LIFETIME_SECONDS = 1800;

    private final WatchTarget target;
    private final Scope scope;
    private final InstantSource clock;
    private final CompletableFuture<Reply> stream;
    private final CompletableFuture<Reply> ended = new CompletableFuture<>();
    private String resourceVersion;
    private final long openedAtNanos = System.nanoTime();
    private long heardAtNanos = openedAtNanos;

    OpenWatch(
            ApiServer server,
            WatchTarget target,
            Discovery.Served served,
            String resourceVersion,
            Scope scope,
            InstantSource clock) {
        this.target = target;
        this.scope = scope;
        this.clock = clock;
        this.resourceVersion = resourceVersion;
        stream = server.stream(
                target.url(served, query(resourceVersion, LIFETIME_SECONDS) + "&allowWatchBookmarks=true"), this::take);
        var unused = stream.thenAccept(ended::complete);
    }

    static String query(String resourceVersion, int seconds) {
        return "watch=true&timeoutSeconds=" + seconds + "&resourceVersion=" + URLEncoder.encode(resourceVersion, UTF_8);
    }

    /** With the status of the request, or of the error event that ended it. */
    CompletableFuture<Reply> ended() {
        return ended;
    }

    /** The server ends it then, and that says nothing of the server. */
    boolean hasHadItsTime() {
        return Math.abs(Duration.ofNanos(System.nanoTime() - openedAtNanos).toSeconds() - LIFETIME_SECONDS) < 5;
    }

    /** Of the last event. */
    synchronized String resourceVersion() {
        return resourceVersion;
    }

    /** Since its last event or bookmark. */
    synchronized Duration silence() {
        return Duration.ofNanos(System.nanoTime() - heardAtNanos);
    }

    /** Nothing more reaches the scope, so it cannot mix with a list. Returns the version to go on from. */
    synchronized String close() {
        ended.cancel(false);
        stream.cancel(false);
        return resourceVersion;
    }

    private synchronized void take(byte[] line) {
        if (ended.isDone()) {
            return;
        }
        JsonNode event = ResponseParser.first(line);
        JsonNode object = event.path("object");
        switch (event.path("type").asText()) {
            case "ADDED", "MODIFIED" -> scope.put(target.read(object));
            case "DELETED" -> scope.remove(target.read(object));
            case "BOOKMARK" -> scope.confirm(clock.instant().truncatedTo(ChronoUnit.MILLIS));
            case "ERROR" ->
                ended.complete(Reply.ofCode(object.path("code").asInt(HttpURLConnection.HTTP_INTERNAL_ERROR)));
            default -> ended.complete(Reply.unreadable());
        }
        if (!ended.isDone()) {
            resourceVersion = object.at("/metadata/resourceVersion").asText(resourceVersion);
            heardAtNanos = System.nanoTime();
        }
    }
}
