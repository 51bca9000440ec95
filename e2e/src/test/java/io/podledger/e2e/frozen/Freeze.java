package io.podledger.e2e.frozen;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.api.route.Queries;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Records what this release writes, for later ones to be held to. It runs only when named; docs/compatibility.md has the command. */
class Freeze {
    private static final String PREFIX = "frozen.";

    @Test
    void record() throws Exception {
        String version = Product.run("--version").output().strip().replace("podledger ", "");
        var release = new Release(
                Files.createDirectory(Files.createDirectories(Release.ALL).resolve(version)));
        run(release);

        for (Topic topic : EnumSet.complementOf(EnumSet.of(Topic.EVENTS))) {
            boolean table = EnumSet.of(Topic.NAMESPACES, Topic.APPLICATIONS, Topic.RECOMMENDATIONS)
                    .contains(topic);
            write(release, topic.named(""), read(topic.named(""), bytes -> new String(bytes, UTF_8), table));
        }
        for (String changelog : List.of(Release.LEDGER, Release.SAMPLES)) {
            write(release, changelog, read(changelog, Base64.getEncoder()::encodeToString, true));
        }
        try (Installation books = release.restored((partition, topic, key, value) -> {})) {
            Queries queries = release.queries(books);
            write(
                    release,
                    "answers",
                    questions(queries)
                            .map(question -> new Release.Line(
                                    0,
                                    question,
                                    Release.answer(queries, question).toString()))
                            .toList());
        }

        RecordedHistory.write(release.file("histories"), 24);
        Files.write(release.folder().resolve("surface.txt"), Surface.current());
    }

    /** The demo, and beside it a cluster with objects of the other kinds, and one that cannot be read. */
    private static void run(Release release) {
        String kafka = " --partitions " + Release.PARTITIONS + " " + TestKafka.flags(PREFIX);
        try (var serve = Product.start("serve --data-dir " + Shell.directory("data") + kafka);
                var demo = Product.start("ingest --demo" + kafka);
                var files = Product.start(
                        "ingest --from src/test/resources/fuzz-seeds.yaml src/test/resources/freeze.yaml" + kafka)) {
            eventually(() -> assertThat(
                            serve.get("/v1/namespaces/demo-search?cluster=demo").has("measured"))
                    .isTrue());
            eventually(
                    () -> assertThat(serve.get("/v1/namespaces?cluster=files").get("items"))
                            .isNotEmpty());
            demo.stop();
            files.stop();
            double events =
                    TestKafka.read(TestKafka.brokers(), PREFIX + "events").size();
            eventually(() ->
                    assertThat(serve.metric("podledger_ledger_events_total")).isEqualTo(events));
            serve.stop();
        }
        Product.run("export --archive " + release.file("archive") + " " + TestKafka.flags(PREFIX))
                .output();
    }

    private static Stream<String> questions(Queries queries) {
        Stream<String> ofNamespaces = Stream.of("demo", "files")
                .flatMap(cluster -> Release.answer(queries, "NAMESPACES cluster " + cluster)
                        .get("items")
                        .valueStream()
                        .flatMap(item -> Stream.of("APPLICATIONS", "PODS", "AUTOSCALERS", "HISTORY points 12")
                                .map(route -> route + " cluster " + cluster + " ns "
                                        + item.get("namespace").asText())));
        return Stream.concat(
                ofNamespaces,
                Stream.of(
                        "STATUS",
                        "NAMESPACES cluster demo",
                        "NAMESPACES cluster files",
                        "NAMESPACES cluster demo at 30h",
                        "RECOMMENDATIONS cluster demo",
                        "COMPLETIONS cluster demo",
                        "COMPLETIONS cluster files",
                        "REPORT cluster demo since 2d until 1h groupBy team step day",
                        "REPORT cluster demo since 2d until 1h groupBy parent basis committed"));
    }

    private static Collection<Release.Line> read(String topic, Function<byte[], String> text, boolean lastOfEachKey) {
        var lines = new LinkedHashMap<String, Release.Line>();
        try (Tail tail = Tail.Opener.find(TestKafka.client(), PREFIX).open(PREFIX + topic)) {
            tail.readUntil(
                    tail.ends(),
                    partition -> true,
                    entry -> lines.put(
                            entry.partition() + " " + (lastOfEachKey ? entry.keyText() : entry.offset()),
                            new Release.Line(
                                    entry.partition(),
                                    entry.keyText(),
                                    entry.value() == null ? null : text.apply(entry.value()))));
        }
        assertThat(lines).as(topic).isNotEmpty();
        return lines.values();
    }

    private static void write(Release release, String name, Collection<Release.Line> lines) throws IOException {
        try (var out = new GZIPOutputStream(Files.newOutputStream(release.file(name)))) {
            for (Release.Line line : lines) {
                out.write(Json.write(line));
                out.write('\n');
            }
        }
    }
}
