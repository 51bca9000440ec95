package io.podledger.e2e.frozen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Correction;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the engine to what each release made of generated logs. {@code -Dhistories=FILE} names another recording. */
class RecordedHistoriesTest {
    private final MemoryStore store = new MemoryStore();
    private final List<RecordedHistory.Published> published = new ArrayList<>();
    private int offset;

    static Stream<RecordedHistory> histories() {
        return Optional.ofNullable(System.getProperty("histories"))
                .map(file -> Stream.of(Path.of(file)))
                .orElseGet(() -> Release.all().map(release -> release.file("histories")))
                .flatMap(RecordedHistory::read);
    }

    @ParameterizedTest
    @MethodSource("histories")
    void shouldPublishTheSameForEachEventThoughItRestartsAfterEach(RecordedHistory history) {

        for (RecordedHistory.Logged event : history.events()) {
            var engine = new Engine(store, Shard.ONLY, RecordedHistory.CONFIG, this::publish);
            engine.apply(event.key().getBytes(UTF_8), event.value().getBytes(UTF_8), offset);
            engine.commit();
            offset++;
        }

        var now = byPlace(RecordedHistory.lastOfEachEvent(published));
        var then = byPlace(history.records());
        assertThat(now.keySet()).isEqualTo(then.keySet());
        then.forEach((place, records) -> Recorded.assertHoldsOutsideGaps(
                place, Json.MAPPER.valueToTree(now.get(place)), Json.MAPPER.valueToTree(records)));
        assertSameAnswers(history);
    }

    @ParameterizedTest
    @MethodSource("histories")
    void shouldGoOnFromWhatTheReleaseStoredWheneverItCommitsAndWhateverItCaches(RecordedHistory history) {
        history.stored().forEach((key, value) -> Release.restore(store, key, value));
        var random = new Random(history.seed());
        long cacheBytes = List.of(0, 4000, 1 << 20).get((int) (history.seed() / 2 % 3));
        var engine = new Engine(store, Shard.ONLY, RecordedHistory.CONFIG, this::publish, () -> cacheBytes);
        for (offset = history.half(); offset < history.events().size(); offset++) {
            RecordedHistory.Logged event = history.events().get(offset);
            engine.apply(event.key().getBytes(UTF_8), event.value().getBytes(UTF_8), offset);
            if (random.nextInt(15) == 0) {
                engine.commit();
            }
        }
        engine.commit();

        var now = byPlace(published);
        var then = byPlace(history.records().stream()
                .filter(record -> record.offset() >= history.half())
                .toList());
        assertThat(now.keySet()).isEqualTo(then.keySet());
        then.forEach((place, records) -> {
            // A table's record may give way to a later one in the same commit.
            int compared = records.get(0).isOfATable() ? 1 : records.size();
            assertThat(now.get(place)).as(place).hasSizeBetween(compared, records.size());
            Recorded.assertHoldsOutsideGaps(place, last(now.get(place), compared), last(records, compared));
        });
        assertSameAnswers(history);
    }

    private void publish(Topic topic, String key, Versioned value) {
        published.add(RecordedHistory.Published.of(offset, topic, key, value));
    }

    private void assertSameAnswers(RecordedHistory history) {
        List<Correction> corrections =
                store.rows(StoreKeys.corrections("c")).stream().map(Row::value).toList();
        assertThat(corrections).allMatch(correction -> history.faults() && correction.cause() == Correction.Cause.GAP);
        history.answers().forEach((question, answer) -> {
            if (corrections.stream().noneMatch(correction -> asksOfAnInstantIn(correction, question))) {
                Recorded.assertHoldsOutsideGaps(question, RecordedHistory.answer(store, question), answer);
            }
        });
    }

    private static boolean asksOfAnInstantIn(Correction correction, String question) {
        Instant at = question.contains(" at ") ? Instant.parse(question.replaceFirst(".* at ", "")) : Instant.MAX;
        return !at.isBefore(correction.since()) && at.isBefore(correction.until());
    }

    private static Map<String, List<RecordedHistory.Published>> byPlace(List<RecordedHistory.Published> records) {
        return records.stream().collect(Collectors.groupingBy(record -> record.topic() + " " + record.key()));
    }

    private static JsonNode last(List<RecordedHistory.Published> records, int count) {
        return Json.MAPPER.valueToTree(records.stream()
                .skip(records.size() - count)
                .map(RecordedHistory.Published::value)
                .toList());
    }
}
