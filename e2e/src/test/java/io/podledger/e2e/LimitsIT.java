package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input far beyond what anyone brings, in a heap of 256 MiB. */
class LimitsIT {
    private static final String POD = """
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "%s", "annotations": {"a": "%s"}}, "spec": {"nodeName": "n", "containers": [{"name": "c", "resources": {"requests": {"cpu": "1"}}}]}}
            """;
    private static final String DEFAULT = "/v1/namespaces/default";
    private static final String MEBIBYTE = "x".repeat(1 << 20);

    @TempDir
    Path folder;

    @Test
    void shouldGoOnServingWhateverIsSwappedInOrSent() throws IOException {
        Path prices = Files.writeString(folder.resolve("prices"), "{currency: EUR, rates: [{cpu: 1}]}");
        Path teams = Files.writeString(folder.resolve("teams"), "teams: {ml: {namespaces: [default]}}");
        try (var up =
                Product.launch(small("up --from - --listen 127.0.0.1:0 --prices " + prices + " --teams " + teams))) {
            up.type(POD.formatted("first", ""));
            up.awaitReady().awaitCores(DEFAULT, "held", 1);

            swap(prices, "currency: EUR\nrates:\n" + "- cpu: 0.034\n".repeat(4_000_000));
            awaitProblem(up, prices + " is beyond the limit of 8 MiB");
            swap(teams, "teams: [\n" + "{},{},{},{},\n".repeat(600_000) + "]");
            awaitProblem(up, teams + ": line 1: an object is beyond the limit of 400,000 keys and values");

            up.type("{\"type\": \"ADDED\", \"object\": "
                    + POD.formatted("huge", MEBIBYTE.repeat(100)).strip() + "}\n");
            up.type("{\"type\": oops}\n" + POD.formatted("second", ""));
            up.awaitCores(DEFAULT, "held", 2);
            awaitProblem(
                    up,
                    "passed over 2 objects; the first: standard input: line 2: an object is beyond the limit of 8 MiB");

            String dense = "a: [\n" + "{},{},{},{},\n".repeat(230_000) + "]";
            assertThat(Stream.generate(() -> CompletableFuture.supplyAsync(
                                    () -> Product.send(HttpRequest.newBuilder(URI.create(up.url() + DEFAULT + "/fit"))
                                            .POST(HttpRequest.BodyPublishers.ofString(dense))),
                                    task -> new Thread(task).start()))
                            .limit(4)
                            .toList())
                    .allSatisfy(reply ->
                            assertThat(reply.join().body()).contains("beyond the limit of 200,000 keys and values"));

            JsonNode report = up.get("/v1/report?since=1h&groupBy=team&namespace=default");
            assertThat(report.at("/items/0/team").asText()).isEqualTo("ml");
            assertThat(report.get("notes").toString()).contains("the last good one still applies");

            swap(
                    prices,
                    "currency: USD\nrates:\n"
                            + "- {from: 2026-01-01, until: 2036-01-01, node: {a: b, c: d}, cpu: 1, memory: 2, nvidia.com/gpu: 3}\n"
                                    .repeat(20_000));
            eventually(() -> assertThat(up.get("/v1/report?since=1h&namespace=default")
                            .get("currency")
                            .asText())
                    .isEqualTo("USD"));
            up.stop();
        }
    }

    @Test
    void shouldRefuseAnArchiveWithALineThatNoHeapHolds() throws IOException {
        Path archive = folder.resolve("bomb.jsonl.gz");
        var megabyte = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(megabyte)) {
            out.write(MEBIBYTE.getBytes(UTF_8));
        }
        try (var out = Files.newOutputStream(archive)) {
            for (int i = 0; i < 4096; i++) {
                megabyte.writeTo(out);
            }
        }

        Shell.Result refused = Shell.run("", small("replay --since 1d --archive " + archive));

        assertThat(refused.err())
                .contains(archive + ": line 1 is beyond the limit of 16 MiB")
                .hasLineCount(1);
        assertThat(refused.exit()).isEqualTo(2);
    }

    @Test
    void shouldReadAListThatIsLargerThanTheHeapAndRefuseToSizeIt() throws IOException {
        Path list = folder.resolve("list.json");
        try (var out = Files.newBufferedWriter(list)) {
            out.write("{\"apiVersion\": \"v1\", \"items\": [\n");
            for (int i = 0; i < 20_000; i++) {
                out.write((i == 0 ? "" : ",") + POD.formatted("p" + i, MEBIBYTE.substring(0, 20_000)));
            }
            out.write("], \"kind\": \"List\"}");
        }

        assertThat(Shell.run("", small("usage -o json --from " + list))
                        .json()
                        .at("/items/0/held/pods")
                        .asInt())
                .isEqualTo(20_000);
        assertThat(Shell.run("", small("size -f " + list)).err())
                .contains(list + ": line ", "beyond the limit of 64 MiB");
    }

    private static void awaitProblem(Product up, String words) {
        eventually(() ->
                assertThat(up.get("/v1/status").path("problems").toString()).contains(words));
    }

    private void swap(Path file, String text) throws IOException {
        Files.move(Files.writeString(folder.resolve("next"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static List<String> small(String arguments) {
        return Product.installed("-Xmx256m -Djava.io.tmpdir=" + Shell.directory("tmp"), arguments);
    }
}
