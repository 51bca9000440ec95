package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import java.io.File;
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
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** podledger in a process of its own. */
public final class Product implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    public static final Path JAR =
            Path.of("../cli/target/podledger.jar").toAbsolutePath().normalize();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Reply(int status, HttpHeaders headers, String body) {
        public JsonNode json() {
            return Json.read(body.getBytes(UTF_8), JsonNode.class);
        }
    }

    private static boolean classesRecorded;

    private final Process process;
    private final Path log = Shell.directory("podledger").resolve("log");

    private Product(List<String> command) {
        try {
            process = new ProcessBuilder(command)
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
        return new Product(command(arguments.contains("--listen") ? arguments : arguments + " --listen 127.0.0.1:0"));
    }

    /** Any other program, whose output is kept in the same way. */
    public static Product launch(List<String> command) {
        return new Product(command);
    }

    /** The main method of a class of the tests, with the product's jar to use. */
    static Product launch(Class<?> main, Path first, String... rest) {
        return launch(java(Stream.concat(
                Stream.of("-cp", JAR + File.pathSeparator + "target/test-classes", main.getName(), first.toString()),
                Stream.of(rest))));
    }

    /** Runs a command to its end. */
    public static Shell.Result run(String arguments) {
        Shell.Result result = Shell.run("", command(arguments));
        if (arguments.contains("-o json") && result.out().startsWith("{\n")) {
            Contract.checkCommand(arguments, result.json());
        }
        return result;
    }

    public static List<String> command(String arguments) {
        return command("-XX:SharedArchiveFile=" + classes(), arguments);
    }

    private static List<String> command(String archive, String arguments) {
        return java(Stream.concat(
                Stream.of(archive, "-jar", JAR.toString()),
                Arrays.stream(arguments.strip().split(" +", -1))));
    }

    /** Through the script that users start it with, and so with its options for the JVM. */
    public static List<String> installed(String javaOptions, String arguments) {
        return Stream.concat(
                        Stream.of(
                                "env",
                                "PODLEDGER_HOME=" + JAR.getParent(),
                                "JAVA_HOME=" + System.getProperty("java.home"),
                                "JAVA_OPTS=-XX:SharedArchiveFile=" + classes() + " " + javaOptions,
                                "../cli/src/dist/bin/podledger"),
                        Arrays.stream(arguments.strip().split(" +", -1)))
                .toList();
    }

    /** A program of the JDK that runs the tests. */
    public static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** A JVM that is set for a short life. */
    public static List<String> java(Stream<String> arguments) {
        return Stream.concat(
                        Stream.of(
                                tool("java"),
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-Xmx768m",
                                "-Xlog:disable",
                                // A killed process cannot remove the native libraries that it unpacked.
                                "-Djava.io.tmpdir=" + Shell.directory("tmp")),
                        arguments)
                .toList();
    }

    /** As the launcher does: the tests start some hundred processes, and most of a start is class loading. */
    public static synchronized Path classes() {
        Path archive = Path.of("target", "classes.jsa").toAbsolutePath();
        if (!classesRecorded) {
            classesRecorded = true;
            try (var demo = new Product(
                            command("-XX:DumpLoadedClassList=" + archive + ".all", "up --demo --listen 127.0.0.1:0"))
                    .awaitReady()) {
                demo.request("/v1/namespaces");
                demo.stop();
            }
            Shell.run(
                            "",
                            List.of(
                                    "sh",
                                    "-c",
                                    "grep -v -f ../cli/src/dist/unarchivable \"$0.all\" > \"$0.list\"",
                                    archive.toString()))
                    .output();
            Shell.run(
                            "",
                            java(Stream.of(
                                    "-Xshare:dump",
                                    "-XX:SharedClassListFile=" + archive + ".list",
                                    "-XX:SharedArchiveFile=" + archive,
                                    "-cp",
                                    JAR.toString())))
                    .output();
        }
        return archive;
    }

    public static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread().pollDelay(Duration.ZERO).atMost(PATIENCE).untilAsserted(assertion);
    }

    public Product awaitReady() {
        try {
            await().atMost(PATIENCE)
                    .until(() -> !process.isAlive() || log().contains("\nKafka  ") || log().contains(" kafka="));
        } catch (ConditionTimeoutException e) {
            // No try-with-resources has it yet, and it would slow all the tests that follow.
            kill();
            throw new AssertionError("it did not get ready: " + log(), e);
        }
        assertThat(process.isAlive()).as(log()).isTrue();
        return this;
    }

    /** On its standard input. */
    public void type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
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
        return send(HTTP, request);
    }

    public static Reply send(HttpClient client, HttpRequest.Builder request) {
        try {
            HttpResponse<String> response =
                    client.send(request.timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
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

    /** Stops it as a supervisor would, and expects it to go without complaint. */
    public void stop() {
        signal("TERM");
        assertThat(awaitExit()).as(log()).isZero();
    }

    /** After a full collection. */
    public long liveHeapBytes() {
        Shell.run("", List.of(tool("jcmd"), String.valueOf(process.pid()), "GC.run"))
                .output();
        return (long) (metric("jvm_memory_used_bytes", "Tenured") + metric("jvm_memory_used_bytes", "Old Gen"));
    }

    public Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    public long residentBytes() {
        return 1024
                * Long.parseLong(Shell.run("", List.of("ps", "-o", "rss=", "-p", String.valueOf(process.pid())))
                        .output()
                        .strip());
    }

    public boolean isAlive() {
        return process.isAlive();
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
