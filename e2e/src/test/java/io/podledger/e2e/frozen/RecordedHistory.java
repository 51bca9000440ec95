package io.podledger.e2e.frozen;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.Queries;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.event.EventCodec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A generated log, and what a release made of it.
 *
 * @param stored the store after the first {@code half} events, with its values in Base64
 * @param past what the history had followed by then; absent for a release that kept the past in its store
 * @param records of a table, only the last of each key for each event
 * @param answers by question, at the end
 */
record RecordedHistory(
        long seed,
        boolean faults,
        List<Logged> events,
        int half,
        Map<String, String> stored,
        @Nullable List<Installation.Followed> past,
        List<Published> records,
        Map<String, JsonNode> answers) {
    /** Short, so that some of the past expires. */
    static final LedgerConfig CONFIG = LedgerConfig.forDays(2);

    record Logged(String key, String value) {}

    /** A tombstone is JSON's null. */
    record Published(
            int offset, Topic topic, String key, @Nullable JsonNode value) {
        static Published of(int offset, Topic topic, String key, Versioned value) {
            return new Published(offset, topic, key, value == null ? NullNode.getInstance() : Json.tree(value));
        }

        boolean isOfATable() {
            return topic == Topic.NAMESPACES || topic == Topic.APPLICATIONS;
        }
    }

    static Stream<RecordedHistory> read(Path file) {
        try {
            return new BufferedReader(new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8))
                    .lines()
                    .map(line -> Json.read(line.getBytes(UTF_8), RecordedHistory.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the file to write, and how many histories. */
    public static void main(String[] arguments) throws IOException {
        write(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
    }

    static void write(Path file, int count) throws IOException {
        try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
            for (int seed = 0; seed < count; seed++) {
                out.write(Json.write(record(seed, seed % 2 == 1)));
                out.write('\n');
            }
        }
    }

    private static RecordedHistory record(long seed, boolean faults) {
        List<Logged> events = RandomLog.of(seed, 150, faults).stream()
                .map(event -> new Logged(event.key(), new String(Json.write(event), UTF_8)))
                .toList();
        int half = events.size() / 2;
        var stored = new TreeMap<String, String>();
        var past = new ArrayList<Installation.Followed>();
        var records = new ArrayList<Published>();
        var offset = new AtomicInteger();
        var books = new Installation(
                1,
                CONFIG,
                (partition, topic, key, value) -> records.add(Published.of(offset.get(), topic, key, value)));
        MemoryStore store = books.stores.get(0);
        Engine engine = books.engine(0, Engine.CACHE_BYTES);
        for (Logged event : events) {
            if (offset.get() == half) {
                past.addAll(books.followed);
                store.entries()
                        .forEach((key, entry) ->
                                stored.put(key, Base64.getEncoder().encodeToString(entry.bytes())));
            }
            engine.apply(event.key.getBytes(UTF_8), event.value.getBytes(UTF_8), offset.get());
            engine.commit();
            offset.incrementAndGet();
        }
        var answers = new TreeMap<String, JsonNode>();
        try (books) {
            questions(events).forEach(question -> answers.put(question, answer(books, question)));
        }
        return new RecordedHistory(seed, faults, events, half, stored, past, lastOfEachEvent(records), answers);
    }

    static List<Published> lastOfEachEvent(List<Published> records) {
        var kept = new LinkedHashMap<Object, Published>();
        records.forEach(record ->
                kept.put(record.isOfATable() ? List.of(record.offset, record.topic, record.key) : kept.size(), record));
        return List.copyOf(kept.values());
    }

    private static Stream<String> questions(List<Logged> events) {
        Stream<String> ofNamespaces = RandomObjects.NAMESPACES.stream()
                .flatMap(namespace -> Stream.of("APPLICATIONS ns ", "PODS ns ", "HISTORY points 6 ns ")
                        .map(route -> route + namespace));
        Stream<String> ofThePast = IntStream.range(5, 10)
                .mapToObj(tenth -> EventCodec.decode(
                                events.get(events.size() * tenth / 10).value.getBytes(UTF_8))
                        .observedAt())
                .flatMap(time -> Stream.of("APPLICATIONS ns ns0 at " + time, "NAMESPACES at " + time));
        Stream<String> reports = Stream.of("team", "application", "parent")
                .flatMap(group -> Stream.of("held", "placed", "committed")
                        .map(basis -> "REPORT since 5d groupBy " + group + " basis " + basis));
        return Stream.of(Stream.of("STATUS", "NAMESPACES", "COMPLETIONS"), ofNamespaces, ofThePast, reports)
                .flatMap(some -> some);
    }

    /** At the time of the last event. A refusal is an answer too. */
    static JsonNode answer(Installation books, String question) {
        Queries queries = books.queries("c", partition -> new MemoryStore());
        try {
            return Release.answer(queries, question);
        } catch (Failure refusal) {
            return TextNode.valueOf(refusal.cause().name());
        }
    }

    /** Its source names no kept labels, as 0.1.0's did not. */
    @JsonIgnore
    boolean isOfTheFirstIngester() {
        return !events.get(0).value.contains("keepLabels");
    }

    /** Whether that is a completion whose application's name the log had already used before its object, or for another run. */
    boolean isRunAmongNamesakes(JsonNode record) {
        if (!record.has("outcome")) {
            return false;
        }
        String key = "APPLICATIONS c/%s/%s"
                .formatted(
                        record.get("namespace").asText(),
                        AppRef.of(
                                new GroupKind(
                                        record.get("group").asText(),
                                        record.get("kind").asText()),
                                record.get("name").asText()));
        List<JsonNode> life = new ArrayList<>();
        for (Published one : records) {
            if (one.offset <= record.at("/position/offset").asInt() && key.equals(one.topic + " " + one.key)) {
                if (one.value != null && !one.value.isNull()) {
                    life.add(one.value);
                }
            }
        }
        return records.stream()
                        .anyMatch(one -> one.topic == Topic.COMPLETIONS
                                && one.value.get("uid").equals(record.get("uid"))
                                && !one.value.get("id").equals(record.get("id")))
                || life.stream().anyMatch(one -> !record.get("uid").equals(one.get("uid")));
    }

    /** Whether that is a completion whose metered time meets a gap that the recorded engine knew of. */
    boolean isRunAtAGap(JsonNode record) {
        BiFunction<JsonNode, String, Instant> time =
                (node, field) -> Instant.parse(node.get(field).asText());
        return record.has("outcome")
                && record.has("meteredSince")
                && answers.get("STATUS")
                        .at("/clusters/0/blindIntervals")
                        .valueStream()
                        .anyMatch(gap -> !time.apply(gap, "since").isAfter(time.apply(record, "observedAt"))
                                && !(gap.has("until")
                                        && time.apply(gap, "until").isBefore(time.apply(record, "meteredSince"))));
    }

    boolean announcedTwice(JsonNode run) {
        return records.stream()
                        .filter(one -> one.topic == Topic.COMPLETIONS
                                && one.value.get("id").equals(run.get("id")))
                        .count()
                > 1;
    }

    /** Whether that asks about an instant that the recorded engine said it had corrected. It could take off time in which a pod was seen to run. */
    boolean hasCorrected(String question) {
        Instant at = question.contains(" at ") ? Instant.parse(question.replaceFirst(".* at ", "")) : Instant.MAX;
        return answers.get("STATUS")
                .at("/clusters/0/corrections")
                .valueStream()
                .anyMatch(correction -> !at.isBefore(
                                Instant.parse(correction.get("since").asText()))
                        && at.isBefore(Instant.parse(correction.get("until").asText())));
    }

    @Override
    public String toString() {
        return "seed " + seed + (faults ? ", with faults" : "");
    }
}
