package io.podledger.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Engine;
import io.podledger.aggregate.advice.SampleAggregator;
import io.podledger.aggregate.billing.PricesFile;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.billing.TeamsFile;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.access.Tokens;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.api.route.TimeParser;
import io.podledger.audit.archive.Archive;
import io.podledger.e2e.support.Shell;
import io.podledger.history.History;
import io.podledger.kinds.declared.KindsFile;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SettingsFile;
import io.podledger.kinds.metrics.PodMetricsReader;
import io.podledger.kinds.reader.Field;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Sampling;
import io.podledger.model.event.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fuzzes the parsers with Jazzer. It runs only when named; docs/testing.md has the command. */
public class Fuzz {
    private static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");
    private static final Source SOURCE =
            new Source("f", Source.Origin.FILES, null, 1, null, "team", List.of(), List.of(), null, true);

    private enum Input {
        MANIFESTS,
        RECORDS,
        WORDS,
        SETTINGS,
        ARCHIVES
    }

    @ParameterizedTest
    @EnumSource
    void fuzz(Input input) throws Exception {
        Path corpus = Shell.directory("corpus");
        for (byte[] seed : seeds(input)) {
            Files.write(Files.createTempFile(corpus, "seed", ""), seed);
        }
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dinput=" + input,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + Fuzz.class.getName(),
                        "--instrumentation_includes=io.podledger.**",
                        "--keep_going=10",
                        "-max_total_time=" + Integer.getInteger("seconds", 60),
                        "-timeout=25",
                        corpus.toString())
                .directory(corpus.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", "fuzz-" + input + ".log").toFile())
                .start();
        assertThat(jazzer.waitFor()).isZero();
        assertThat(Files.readString(Path.of("target", "fuzz-" + input + ".log"), StandardCharsets.ISO_8859_1))
                .contains("Done ")
                .doesNotContain("Java Exception");
    }

    private static List<byte[]> seeds(Input input) throws IOException {
        if (input == Input.WORDS) {
            return Stream.of(
                            "1.5Gi",
                            "1e3",
                            "2026-03-01 03:12+01:00",
                            "7d",
                            "0123456789abcdef *\n0123456789abcdeg a/b",
                            "YWZ0ZXIgYQ",
                            "app=etl,tier notin (a,b),!x")
                    .map(word -> word.getBytes(UTF_8))
                    .toList();
        } else if (input == Input.ARCHIVES) {
            return List.of("""
                    {"archive":"podledger-events","schema":1,"partitions":2}
                    {"partition":0,"offset":0,"key":"c/","value":"{}"}
                    {"partition":1,"offset":7,"key":"/w==","base64":true}
                    ---
                    {"manifest":{"rules":1,"sha256":"","partitions":[{"partition":0,"from":0,"until":1,"records":1,"sha256":""}]}}
                    """.getBytes(UTF_8));
        } else if (input == Input.SETTINGS) {
            return List.of(
                    Files.readAllBytes(Path.of("../examples/kinds.yaml")),
                    Files.readAllBytes(Path.of("../examples/prices.yaml")),
                    Files.readAllBytes(Path.of("../examples/teams.yaml")));
        }
        var seeds = new ArrayList<byte[]>();
        for (String file : List.of(
                "../kinds/src/test/resources/cases/pods/pods.json",
                "../kinds/src/test/resources/cases/spark/applications.json",
                "../kinds/src/test/resources/cases/batch/jobs.json",
                "src/test/resources/fuzz-seeds.yaml")) {
            try (InputStream in = Files.newInputStream(Path.of(file))) {
                new Manifests(
                                file,
                                "ns",
                                List.of(),
                                entry -> seeds.add(Json.write(
                                        input == Input.MANIFESTS
                                                ? entry.json()
                                                : new Event.Seen("c", 0, NOW, Event.Action.ADD, entry.object()))))
                        .read(in);
            }
        }
        seeds.add(
                input == Input.MANIFESTS
                        ? Files.readAllBytes(Path.of("src/test/resources/fuzz-seeds.yaml"))
                        : """
                {"type":"batch","schema":1,"cluster":"c","namespace":"ns","polledAt":"2026-03-01T00:00:00Z","workloadPods":1,"namespacePods":1,
                 "workload":{"group":"","kind":"SparkSubmit","name":"a"},"pods":[{"name":"a","uid":"a","application":{"group":"","kind":"Pod","name":"a"},"timestamp":"2026-03-01T00:00:00Z",
                 "windowMillis":1,"containers":[{"name":"main","advisedAs":"driver","nanocores":7,"bytes":5,"requestMillicpu":1,"requestBytes":1}]}]}""".getBytes(UTF_8));
        seeds.add(Json.write(new Event.Heartbeat(
                "c", 1, NOW, SOURCE, Map.of(GroupKind.POD, KindStatus.stale(KindStatus.Reason.SILENT, NOW)), 1L)));
        return seeds;
    }

    /** Instrumenting the classes takes longer than an input may. */
    public static void fuzzerInitialize() {
        fuzzerTestOneInput("{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"p\"}}".getBytes(UTF_8));
    }

    /** A refusal is a right answer. Anything else that is thrown would be a 500, or would stop the topology. */
    public static void fuzzerTestOneInput(byte[] data) {
        switch (Input.valueOf(System.getProperty("input"))) {
            case MANIFESTS ->
                mayRefuse(() -> new Manifests(
                                "f",
                                "ns",
                                List.of(),
                                entry -> fold(
                                        Json.write(new Event.Seen("c", 0, NOW, Event.Action.ADD, entry.object())),
                                        data))
                        .read(new ByteArrayInputStream(data)));
            case RECORDS -> mayRefuse(() -> fold(data, null));
            case SETTINGS ->
                Stream.<Function<Field, Object>>of(
                                KindsFile::read,
                                document -> TeamsFile.read(document, ZoneOffset.UTC),
                                file -> new Tariff(PricesFile.read(file), NOW, Map.of()))
                        .forEach(reader -> mayRefuse(
                                () -> SettingsFile.read(new ByteArrayInputStream(data), "f", "settings", reader)));
            case ARCHIVES -> {
                byte[] archive = sealed(new String(data, UTF_8));
                mayRefuse(() -> new Archive("f", archive.length, () -> new ByteArrayInputStream(archive), share -> {})
                        .read(entry -> {}, partition -> true));
            }
            case WORDS -> {
                String text = new String(data, UTF_8);
                mayRefuse(() -> TimeParser.parse("t", text, ZoneId.of("Europe/Berlin"), NOW));
                mayRefuse(() -> TimeParser.zone(text));
                mayRefuse(() -> Selection.parse(null, text));
                mayRefuse(() -> Paging.parse(null, text));
                mayRefuse(() -> Tokens.parse("f", text));
                mayRefuse(() -> PodMetricsReader.read(Json.tree(Map.of(
                        "timestamp",
                        NOW,
                        "window",
                        text,
                        "containers",
                        List.of(Map.of("usage", Map.of("cpu", text)))))));
            }
        }
    }

    /** With a true seal in place of a line of dashes: no mutation would find one. */
    private static byte[] sealed(String lines) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            byte[] before =
                    lines.substring(0, Math.max(0, lines.indexOf("---"))).getBytes(UTF_8);
            String seal = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(before));
            out.write(lines.replaceFirst("---", "{\"seal\":\"" + seal + "\"}").getBytes(UTF_8));
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
        return bytes.toByteArray();
    }

    private static void fold(byte[] record, byte[] manifest) {
        var store = new MemoryStore();
        var sampled = new MemoryStore();
        Outputs outputs = (topic, key, value) ->
                Json.write(Optional.ofNullable(value).stream().toList());
        var ledger = new Engine(store, Shard.ONLY, LedgerConfig.DEFAULT, outputs);
        var samples = new SampleAggregator(sampled, ledger.store(), Shard.ONLY, outputs);
        var heartbeat = new Event.Heartbeat("c", 0, NOW, SOURCE, Map.of(GroupKind.POD, KindStatus.LIVE), null);
        Stream.of(
                        new Event.SyncStart("c", 0, NOW, SOURCE, GroupKind.POD, 1, null),
                        new Event.SyncEnd("c", 0, NOW, SOURCE, GroupKind.POD, 1, 0),
                        heartbeat)
                .forEach(event -> ledger.apply(event, 0));
        mayRefuse(() -> samples.apply(EventCodec.decodeSampling(record)));
        Event event = EventCodec.decode(record);
        try {
            ledger.apply(event.key().getBytes(UTF_8), record, 1).ifPresent(samples::observe);
            ledger.apply(heartbeat, 2);
            ledger.commit();
            samples.apply(new Sampling.Poll("c", NOW.plusSeconds(1), Sampling.Mode.ALL, Sampling.State.LIVE, 0));
            Stream.of(store, sampled)
                    .flatMap(one -> one.entries().values().stream())
                    .forEach(entry -> Codec.decode(entry.bytes(), entry.type()));
        } catch (ProblemException | Failure e) {
            throw new AssertionError("a record that was accepted stops the topology", e);
        }
        if (event instanceof Event.Change change) {
            var queries =
                    new Queries(new QueryRouter(Partitions.of(store, sampled), InstantSource.fixed(NOW)), History.NONE);
            var question = new Question(Map.of("ns", change.namespace()));
            Stream.of(Route.PODS, Route.APPLICATIONS, Route.AUTOSCALERS)
                    .forEach(route -> mayRefuse(() -> Json.write(queries.answer(route, question))));
            Optional.ofNullable(manifest).ifPresent(body -> mayRefuse(() -> Json.write(queries.fit(question, body))));
        }
    }

    private static void mayRefuse(Runnable parse) {
        try {
            parse.run();
        } catch (Failure | ProblemException e) {
            // As it should.
        }
    }
}
