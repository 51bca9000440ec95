package io.podledger.e2e.frozen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Correction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the engine to what each release made of generated logs, and to what the engine of running sums did in its last form.
 * {@code -Dhistories=FILE} names another recording.
 */
class RecordedHistoriesTest {
    private static final Path OF_RUNNING_SUMS = Path.of("src/test/resources/oracle/accounts.jsonl.gz");

    private final List<RecordedHistory.Published> published = new ArrayList<>();
    private final Installation books = new Installation(1, RecordedHistory.CONFIG, this::publish);
    private final MemoryStore store = books.stores.get(0);
    private int offset;

    @AfterEach
    void close() {
        books.close();
    }

    static Stream<RecordedHistory> histories() {
        return Optional.ofNullable(System.getProperty("histories"))
                .map(file -> Stream.of(Path.of(file)))
                .orElseGet(() -> Stream.concat(
                        Release.all().map(release -> release.file("histories")), Stream.of(OF_RUNNING_SUMS)))
                .flatMap(RecordedHistory::read);
    }

    @ParameterizedTest
    @MethodSource("histories")
    void shouldPublishTheSameForEachEventThoughItRestartsAfterEach(RecordedHistory history) {

        for (; offset < history.events().size(); offset++) {
            Engine engine = books.engine(0, Engine.CACHE_BYTES);
            apply(engine, history);
            engine.commit();
        }

        assertSameRecords(history, comparisonFor(history), 0, !history.isOfTheFirstIngester());
        assertSameAnswers(history, comparisonFor(history));
    }

    @ParameterizedTest
    @MethodSource("histories")
    void shouldGoOnFromWhatTheReleaseStoredWheneverItCommitsAndWhateverItCaches(RecordedHistory history) {

        history.stored().forEach((key, value) -> Release.restore(store, key, value));
        Stream.ofNullable(history.past()).flatMap(List::stream).forEach(books::follow);
        books.upgrade();
        assertThat(published).noneMatch(record -> record.topic() == Topic.COMPLETIONS);
        var random = new Random(history.seed());
        Engine engine = books.engine(0, List.of(0, 4000, 1 << 20).get((int) (history.seed() / 2 % 3)));
        for (offset = history.half(); offset < history.events().size(); offset++) {
            apply(engine, history);
            if (random.nextInt(15) == 0) {
                engine.commit();
            }
        }
        engine.commit();

        // Where the pods of a run give several ids, the upgrade may come upon another first.
        Recorded same = comparisonFor(history).but(Set.of("sparkApplicationId"));
        assertSameRecords(history, same, history.half(), false);
        assertSameAnswers(history, same.but(Recorded.STAMP));
    }

    private void apply(Engine engine, RecordedHistory history) {
        RecordedHistory.Logged event = history.events().get(offset);
        engine.apply(event.key().getBytes(UTF_8), event.value().getBytes(UTF_8), offset);
    }

    private void publish(int partition, Topic topic, String key, Versioned value) {
        published.add(RecordedHistory.Published.of(offset, topic, key, value));
    }

    private static Recorded comparisonFor(RecordedHistory history) {
        // The running sums gave a run whatever had gone by its name. A pod may be older than its owner only in such
        // logs.
        Recorded same =
                Recorded.EXACTLY.but(Set.of("rules", "meteredSince")).but(history::isRunAmongNamesakes, Recorded.METER);
        if (history.faults()) {
            // They counted blind time only from where their own meter began, and only that of pods.
            same = same.outsideGaps()
                    .but(then -> then.has("outcome"), Recorded.STAMP)
                    .but(then -> history.isRunAtAGap(then) || history.isRunAmongNamesakes(then), Set.of("blindShare"));
        }
        // Such a log had rules of its own, by which no application named a team, and none had a first attempt before
        // its submission.
        return history.isOfTheFirstIngester()
                ? same.but(Recorded.STAMP).but(then -> then.path("attempt").asInt(1) == 0, Set.of("attempt"))
                : same;
    }

    private void assertSameRecords(RecordedHistory history, Recorded same, int from, boolean eachOfATable) {
        var now = byPlace(RecordedHistory.lastOfEachEvent(published));
        // The running sums announced a run again once they had forgotten it.
        var announced = new HashSet<JsonNode>();
        var then = byPlace(history.records().stream()
                .filter(record -> record.topic() != Topic.COMPLETIONS
                        || announced.add(record.value().get("id")))
                .toList()
                .stream()
                .filter(record -> record.offset() >= from)
                .toList());
        // An upgrade may publish a table's record again.
        var before = byPlace(history.records().stream()
                .filter(record -> record.offset() < from && record.isOfATable())
                .toList());
        before.keySet().retainAll(now.keySet());
        before.forEach(then::putIfAbsent);
        assertThat(now.keySet()).containsExactlyInAnyOrderElementsOf(then.keySet());
        then.forEach((place, records) -> {
            boolean onlyTheLast = !eachOfATable && place.matches("(NAMESPACES|APPLICATIONS) .*");
            same.but(record -> onlyTheLast, Recorded.STAMP)
                    .assertHolds(place, values(now.get(place), onlyTheLast), values(records, onlyTheLast));
        });
    }

    private void assertSameAnswers(RecordedHistory history, Recorded same) {
        assertThat(store.rows(StoreKeys.corrections("c")))
                .allMatch(row -> history.faults() && row.value().cause() == Correction.Cause.GAP);
        history.answers().forEach((question, answer) -> {
            if (question.equals("COMPLETIONS")) {
                // The rest of the day that expires is still listed.
                Map<JsonNode, JsonNode> runs = RecordedHistory.answer(books, question)
                        .path("items")
                        .valueStream()
                        .collect(Collectors.toMap(run -> run.get("id"), run -> run));
                answer.path("items")
                        .valueStream()
                        .filter(run -> !history.announcedTwice(run))
                        .forEach(run -> same.assertHolds(
                                question + " " + run.get("id"),
                                runs.getOrDefault(run.get("id"), NullNode.getInstance()),
                                run));
            } else if (!(history.isOfTheFirstIngester() && question.contains("groupBy team"))
                    && !history.hasCorrected(question)) {
                same.assertHolds(question, RecordedHistory.answer(books, question), answer);
            }
        });
    }

    private static Map<String, List<RecordedHistory.Published>> byPlace(List<RecordedHistory.Published> records) {
        return records.stream().collect(Collectors.groupingBy(record -> record.topic() + " " + record.key()));
    }

    private static JsonNode values(List<RecordedHistory.Published> records, boolean onlyTheLast) {
        return Json.MAPPER.valueToTree(records.stream()
                .skip(onlyTheLast ? records.size() - 1 : 0)
                .map(RecordedHistory.Published::value)
                .toList());
    }
}
