package io.podledger.e2e.frozen;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.audit.archive.Archive;
import io.podledger.audit.archive.EventLog;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.model.Json;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** What one release wrote, as it is kept under {@code src/test/resources/frozen}. */
record Release(Path folder) {
    static final Path ALL = Path.of("src/test/resources/frozen");
    static final int PARTITIONS = 2;
    static final String LEDGER = "aggregate-ledger-changelog";
    static final String SAMPLES = "aggregate-samples-changelog";

    /** One line of a topic's file. A changelog's value is in Base64. */
    record Line(int partition, String key, @Nullable String value) {
        byte[] bytes() {
            return value == null ? null : value.getBytes(UTF_8);
        }

        JsonNode json() {
            return Json.read(bytes(), JsonNode.class);
        }
    }

    static Stream<Release> all() {
        return Stream.of(ALL.toFile().listFiles()).sorted().map(folder -> new Release(folder.toPath()));
    }

    Path file(String name) {
        return folder.resolve(name + ".jsonl.gz");
    }

    /** None for a topic that it did not have. */
    List<Line> lines(String name) {
        if (!Files.exists(file(name))) {
            return List.of();
        }
        try (var text = new BufferedReader(
                new InputStreamReader(new GZIPInputStream(Files.newInputStream(file(name))), UTF_8))) {
            return text.lines()
                    .map(line -> Json.read(line.getBytes(UTF_8), Line.class))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The events, as {@code podledger export} wrote them. */
    EventLog archive() {
        try {
            byte[] bytes = Files.readAllBytes(file("archive"));
            return new Archive("archive", bytes.length, () -> new ByteArrayInputStream(bytes), fraction -> {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What restoring a changelog leaves in a partition's store. */
    MemoryStore restored(String changelog, int partition) {
        var store = new MemoryStore();
        lines(changelog).stream()
                .filter(line -> line.partition == partition)
                .forEach(line -> restore(store, line.key, line.value));
        return store;
    }

    /** One record of a changelog, with its value in Base64. */
    static void restore(MemoryStore store, String key, String value) {
        store.putEncoded(
                Key.untyped(key), value == null ? null : Base64.getDecoder().decode(value));
    }

    /** With the state that its changelog gives, and the past that its topics do. */
    Installation restored(Installation.Listener listener) {
        var books = new Installation(PARTITIONS, LedgerConfig.DEFAULT, listener);
        lines(LEDGER).forEach(line -> restore(books.stores.get(line.partition), line.key, line.value));
        past().forEach(books::follow);
        books.upgrade();
        return books;
    }

    /** The records that its history follows. None for a release that kept the past in its store. */
    List<Installation.Followed> past() {
        return HistoryTopics.ALL.stream()
                .filter(topic -> Files.exists(file("spans")))
                .flatMap(topic -> lines(topic.named("")).stream()
                        .map(line -> new Installation.Followed(line.partition, topic, line.key, line.value)))
                .toList();
    }

    /** On those books and the restored samples. */
    Queries queries(Installation books) {
        return books.queries("demo", partition -> restored(SAMPLES, partition));
    }

    /** The key of an answer's line is its route, and then its parameters' names and values. */
    static JsonNode answer(Queries queries, String question) {
        String[] words = question.split(" ", -1);
        return Json.tree(queries.answer(Route.valueOf(words[0]), new Question(Question.parameters((Object[])
                Arrays.copyOfRange(words, 1, words.length)))));
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }

    boolean isFirst() {
        return toString().equals("0.1.0");
    }
}
