package io.podledger.ingest.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.podledger.model.Failure;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Requests to an API server. It stores nothing there, and it retries nothing: when to ask again is for its callers. */
final class ApiServer implements AutoCloseable {
    static final Duration SHORT = Duration.ofSeconds(6);
    static final Duration LONG = Duration.ofSeconds(60);

    private final HttpClient client;
    private final String address;

    ApiServer(Kubeconfig cluster) {
        client = cluster.client("podledger");
        address = cluster.config().getMasterUrl();
    }

    /** How many seconds a clock is ahead of the server's, if that says. Throws a Failure if it cannot be reached. */
    OptionalLong clockSkew(InstantSource clock) {
        Instant asked = clock.instant();
        Reply reply = fetch("version");
        Instant answered = clock.instant();
        Instant theirs = reply.date();
        if (theirs == null) {
            return OptionalLong.empty();
        }
        // The header has whole seconds, and was written at some time during the call.
        long ahead = Duration.between(theirs, asked).toSeconds();
        return OptionalLong.of(
                ahead > 0
                        ? ahead
                        : Math.min(0, Duration.between(theirs, answered).toSeconds()));
    }

    /** Throws a Failure if there is no answer, or the credentials are refused. */
    Reply fetch(String path) {
        Reply reply = get(path, SHORT).join();
        if (reply.code() == 0) {
            throw Failure.unavailable("cannot reach the API server at " + address + ": " + reply.why());
        } else if (reply.code() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            throw Failure.unavailable(
                    "the API server at " + address + " refused the credentials: log in again, or check --context");
        }
        return reply;
    }

    /** It does not fail: the lack of an answer is a reply too. */
    CompletableFuture<Reply> get(String pathAndQuery, Duration patience) {
        return send(pathAndQuery, byte[].class, patience).handle(ApiServer::replyOf);
    }

    /** For a review, which the server answers and does not keep. It does not fail either. */
    CompletableFuture<Reply> review(String path, byte[] json) {
        return client.sendAsync(
                        request(path)
                                .post("application/json", json)
                                .timeout(SHORT.toSeconds(), TimeUnit.SECONDS)
                                .build(),
                        byte[].class)
                .orTimeout(SHORT.toSeconds(), TimeUnit.SECONDS)
                .handle(ApiServer::replyOf);
    }

    private static Reply replyOf(HttpResponse<byte[]> response, @Nullable Throwable error) {
        return error == null ? Reply.of(response, requireNonNullElse(response.body(), new byte[0])) : Reply.none(error);
    }

    CompletableFuture<HttpResponse<InputStream>> download(String path) {
        return send(path, InputStream.class, LONG);
    }

    /**
     * Passes on each line on the thread that reads it, so that nothing queues. It completes when the stream ends or is
     * refused, and cancelling it closes the stream.
     */
    CompletableFuture<Reply> stream(String pathAndQuery, Consumer<byte[]> eachLine) {
        var ended = new CompletableFuture<Reply>();
        var lines = new Lines(eachLine);
        AsyncBody.Consumer<List<ByteBuffer>> reader = (buffers, body) -> {
            buffers.forEach(lines::add);
            body.consume();
        };
        var unused = client.consumeBytes(request(pathAndQuery).forStreaming().build(), reader)
                .whenComplete((response, error) -> {
                    if (error != null) {
                        ended.complete(Reply.none(error));
                        return;
                    }
                    AsyncBody body = response.body();
                    var unusedClosing = ended.whenComplete((reply, cancelled) -> body.cancel());
                    if (response.isSuccessful()) {
                        var unusedEnding = body.done()
                                .whenComplete((done, broken) -> ended.complete(
                                        broken == null ? Reply.of(response, new byte[0]) : Reply.none(broken)));
                        body.consume();
                    } else {
                        ended.complete(Reply.of(response, new byte[0]));
                    }
                });
        return ended;
    }

    private <T> CompletableFuture<HttpResponse<T>> send(String pathAndQuery, Class<T> body, Duration patience) {
        return client.sendAsync(
                        request(pathAndQuery)
                                .timeout(patience.toSeconds(), TimeUnit.SECONDS)
                                .build(),
                        body)
                .orTimeout(patience.toSeconds(), TimeUnit.SECONDS);
    }

    private HttpRequest.Builder request(String pathAndQuery) {
        return client.newHttpRequestBuilder().uri(URLUtils.join(address, pathAndQuery));
    }

    @Override
    public void close() {
        client.close();
    }

    private static final class Lines {
        private final Consumer<byte[]> each;
        private ByteArrayOutputStream line = new ByteArrayOutputStream();

        Lines(Consumer<byte[]> each) {
            this.each = each;
        }

        void add(ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            int start = 0;
            for (int i = 0; i < bytes.length; i++) {
                if (bytes[i] == '\n') {
                    line.write(bytes, start, i - start);
                    each.accept(line.toByteArray());
                    line = new ByteArrayOutputStream();
                    start = i + 1;
                }
            }
            line.write(bytes, start, bytes.length - start);
        }
    }
}
