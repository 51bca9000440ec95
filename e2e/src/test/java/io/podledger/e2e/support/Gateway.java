package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** A proxy in front of the real API server, which can answer in its place. */
public final class Gateway implements AutoCloseable {
    public static final int RETRY_AFTER_SECONDS = 4;

    /** With its query. */
    public record Request(Instant at, String path) {}

    public final List<Request> requests = new CopyOnWriteArrayList<>();

    /** How often the API server itself has said 410 Gone. A watch says so in an event, after a 200. */
    public final AtomicInteger expiredWatches = new AtomicInteger();

    /** Applied to each path and query that is passed on. */
    public volatile UnaryOperator<String> rewrite = UnaryOperator.identity();

    private volatile ToIntFunction<String> refusal = path -> 0;
    private final Map<InputStream, String> open = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    private final ControlPlane plane;
    private final HttpClient upstream;

    public Gateway(ControlPlane plane) throws Exception {
        this.plane = plane;
        upstream = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(SSLUtils.sslContext(
                        Config.fromKubeconfig(plane.kubeconfig().toFile())))
                .build();
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public Path kubeconfig() throws IOException {
        Path file = plane.kubeconfig(server.getAddress().getPort(), null);
        return Files.writeString(file, Files.readString(file).replace("https://", "http://"));
    }

    /** The rule gives the status to answer a path with, or 0 to pass it on. Open watches that it refuses are cut. */
    public void refuse(ToIntFunction<String> rule) throws IOException {
        refusal = rule;
        for (var stream : open.entrySet()) {
            if (rule.applyAsInt(stream.getValue()) != 0) {
                stream.getKey().close();
            }
        }
    }

    public void mend() {
        refusal = path -> 0;
    }

    public List<Request> requests(String part) {
        return requests.stream().filter(request -> request.path.contains(part)).toList();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().toString();
            requests.add(new Request(Instant.now(), path));
            int status = refusal.applyAsInt(path);
            if (status == 429) {
                exchange.getResponseHeaders().set("Retry-After", String.valueOf(RETRY_AFTER_SECONDS));
            }
            if (status == 0) {
                relay(exchange, path);
            } else {
                exchange.sendResponseHeaders(status, -1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void relay(HttpExchange exchange, String path) throws IOException, InterruptedException {
        HttpResponse<InputStream> answer = upstream.send(
                HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + plane.port() + rewrite.apply(path)))
                        .header("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        exchange.sendResponseHeaders(answer.statusCode(), 0);
        exchange.getResponseBody().flush();
        open.put(answer.body(), path);
        try (InputStream body = answer.body()) {
            byte[] buffer = new byte[16_384];
            for (int read = body.read(buffer); read >= 0; read = body.read(buffer)) {
                if (new String(buffer, 0, read, UTF_8).contains("\"code\":410")) {
                    expiredWatches.incrementAndGet();
                }
                exchange.getResponseBody().write(buffer, 0, read);
                exchange.getResponseBody().flush();
            }
        } finally {
            open.remove(answer.body());
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
