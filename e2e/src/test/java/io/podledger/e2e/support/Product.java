package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Amount;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** podledger in a process of its own. */
public final class Product implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Reply(int status, HttpHeaders headers, String body) {
        public JsonNode json() {
            return Json.read(body.getBytes(UTF_8), JsonNode.class);
        }
    }

    private final Process process;
    private final Path log = Shell.directory("podledger").resolve("log");

    private Product(String arguments) {
        try {
            process = new ProcessBuilder(command(arguments))
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** Starts a service, and waits until it has printed its addresses. */
    public static Product start(String arguments) {
        return launch(arguments).awaitReady();
    }

    public static Product launch(String arguments) {
        return new Product(arguments.contains("--listen") ? arguments : arguments + " --listen 127.0.0.1:0");
    }

    /** Runs a command to its end. */
    public static Shell.Result run(String arguments) {
        return Shell.run("", command(arguments));
    }

    public static List<String> command(String arguments) {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx768m",
                // A killed process cannot remove the native libraries that it unpacked.
                "-Djava.io.tmpdir=" + Shell.directory("tmp"),
                "-jar",
                Path.of("../cli/target/podledger.jar").toAbsolutePath().toString());
        return Stream.concat(java, Arrays.stream(arguments.strip().split(" +", -1)))
                .toList();
    }

    public static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread().pollDelay(Duration.ZERO).atMost(PATIENCE).untilAsserted(assertion);
    }

    public Product awaitReady() {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || log().contains("\nKafka  "));
        assertThat(process.isAlive()).as(log()).isTrue();
        return this;
    }

    public String url() {
        return printed("HTTP");
    }

    public String brokers() {
        return printed("Kafka");
    }

    private String printed(String label) {
        return log().lines()
                .filter(line -> line.startsWith(label + " "))
                .findFirst()
                .orElseThrow()
                .substring(label.length())
                .strip();
    }

    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Reply request(String path) {
        return send(HttpRequest.newBuilder(URI.create(url() + path)));
    }

    public static Reply send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response =
                    HTTP.send(request.timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.headers(), response.body());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public JsonNode get(String path) {
        return valid("get", path, request(path));
    }

    public JsonNode post(String path, String body) {
        return valid(
                "post",
                path,
                send(HttpRequest.newBuilder(URI.create(url() + path)).POST(HttpRequest.BodyPublishers.ofString(body))));
    }

    /** Every answer that any test gets is held to the OpenAPI document. */
    private static JsonNode valid(String method, String path, Reply reply) {
        assertThat(reply.status).as(reply.body).isEqualTo(200);
        Contract.checkAnswer(method, path, reply.json());
        return reply.json();
    }

    public void awaitCores(String path, String figure, double cores) {
        eventually(() -> {
            JsonNode amount = get(path).get(figure);
            assertThat(amount).as(figure).isNotNull();
            assertThat(amount.path(Amount.CPU).asLong()).as(figure).isEqualTo((long) (cores * 1000));
        });
    }

    /** A kind's state, and its reason if it has one. */
    public String kind(GroupKind kind) {
        return get("/v1/status")
                .at("/clusters/0/kinds")
                .valueStream()
                .filter(line -> line.get("kind").asText().equals(kind.toString()))
                .map(line ->
                        (line.get("state").asText() + " " + line.path("reason").asText()).strip())
                .findFirst()
                .orElse("");
    }

    /** The sum of the series whose lines have all those parts. */
    public double metric(String... parts) {
        return request("/metrics")
                .body
                .lines()
                .filter(line -> !line.startsWith("#") && Arrays.stream(parts).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    public void signal(String name) {
        Shell.run("", List.of("sh", "-c", "kill -" + name + " " + process.pid()))
                .output();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    public int awaitExit() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    @Override
    public void close() {
        kill();
    }
}
