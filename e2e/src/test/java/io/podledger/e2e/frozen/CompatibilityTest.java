package io.podledger.e2e.frozen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.Queries;
import io.podledger.e2e.support.Contract;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.InstallationSettings;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Sampling;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Recommendation;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds this code to what each release wrote. The frozen files are never edited. */
@ParameterizedClass
@MethodSource("io.podledger.e2e.frozen.Release#all")
class CompatibilityTest {
    private static final Map<String, Class<? extends Versioned>> READ_BACK = Map.of(
            "samples",
            Sampling.class,
            "ingesters",
            Lease.class,
            "recommendations",
            Recommendation.class,
            "completions",
            Completion.class);

    @org.junit.jupiter.params.Parameter
    Release release;

    @Test
    void shouldKeepEveryCommandRouteAndStoredField() throws Exception {
        var lost = new TreeSet<>(Files.readAllLines(release.folder().resolve("surface.txt")));

        assertThat(lost).hasSizeGreaterThan(300);
        Set<String> current = Surface.current();
        // What might be absent may now be read as empty.
        lost.removeIf(line ->
                current.contains(line) || current.contains(line.replaceFirst("^(stored ledger .\\.\\d+)\\?", "$1")));
        lost.removeIf(
                line -> line.matches("stored ledger [" + StoredFamily.MIGRATED + "]\\W.*|stored ledger d:Prune.*"));
        assertThat(lost).isEmpty();
    }

    @Test
    void shouldReadEveryEntryThatItStillStores() throws Exception {
        for (var changelog :
                Map.of("ledger", Release.LEDGER, "samples", Release.SAMPLES).entrySet()) {
            Map<Character, Class<?>> types = StoredFamily.all().stream()
                    .filter(family -> family.store().equals(changelog.getKey()))
                    .collect(Collectors.toMap(StoredFamily::letter, StoredFamily::type));
            assertThat(release.lines(changelog.getValue()))
                    .filteredOn(
                            line -> line.value() != null && !StoredFamily.isMigrated(changelog.getKey(), line.key()))
                    .isNotEmpty()
                    .allSatisfy(line -> {
                        byte[] bytes = Base64.getDecoder().decode(line.value());
                        Class<?> type = types.get(line.key().charAt(0));
                        Object read = Codec.decode(bytes, type);
                        assertThat(Codec.decode(Codec.encode(read, type), type))
                                .as(line.key())
                                .isEqualTo(read);
                        if (!StoredFamily.hasChangedLayout(changelog.getKey(), line.key())) {
                            assertThat(Codec.encode(read, type)).as(line.key()).isEqualTo(bytes);
                        }
                    });
        }
    }

    @Test
    void shouldReadEveryRecordWhole() {
        READ_BACK.forEach((topic, type) -> assertThat(release.lines(topic))
                .isNotEmpty()
                .filteredOn(line -> line.value() != null)
                .allSatisfy(line -> Recorded.EXACTLY.assertHolds(
                        topic, Json.tree(EventCodec.decode(line.bytes(), typeOf(line, type))), line.json())));
        release.archive()
                .read(
                        entry -> Recorded.EXACTLY.assertHolds(
                                "events",
                                Json.tree(EventCodec.decode(entry.value())),
                                Json.read(entry.value(), JsonNode.class)),
                        partition -> true);
    }

    private static Class<? extends Versioned> typeOf(Release.Line line, Class<? extends Versioned> usual) {
        return line.key().equals(InstallationSettings.KEY) ? InstallationSettings.class : usual;
    }

    @Test
    void shouldStillDocumentEveryRecordAsItWas() {
        for (Topic topic : EnumSet.complementOf(EnumSet.of(Topic.EVENTS))) {
            release.lines(topic.named(""))
                    .forEach(line -> Contract.checkRecord(topic.named("podledger."), line.value()));
        }
    }

    @Test
    void shouldGiveTheSameAnswersFromTheChangelogs() {
        var published = new ArrayList<Topic>();
        try (Installation books = release.restored((partition, topic, key, value) -> published.add(topic))) {
            assertGivesTheSameAnswers(
                    release.queries(books),
                    Recorded.EXACTLY.but(then -> release.isFirst() && then.has("changedAt"), Recorded.STAMP));
            assertThat(published).doesNotContain(Topic.COMPLETIONS);
            assertThat(books.upgrade()).isZero();
        }
    }

    private void assertGivesTheSameAnswers(Queries queries, Recorded check) {

        assertThat(release.lines("answers"))
                .hasSizeGreaterThan(20)
                .allSatisfy(line -> check.assertHolds(line.key(), Release.answer(queries, line.key()), line.json()));
    }

    @Test
    void shouldComeToTheSameRecordsAndAnswersFromTheArchive() {
        var published = new HashMap<String, List<JsonNode>>();
        var books = new Installation(
                Release.PARTITIONS,
                LedgerConfig.DEFAULT,
                (partition, topic, key, value) -> published
                        .computeIfAbsent(topic.named("") + " " + partition + " " + key, place -> new ArrayList<>())
                        .add(value == null ? null : Json.tree(value)));
        List<Engine> engines = IntStream.range(0, Release.PARTITIONS)
                .mapToObj(partition -> books.engine(partition, Engine.CACHE_BYTES))
                .toList();
        release.archive()
                .read(
                        entry -> engines.get(entry.partition()).apply(entry.key(), entry.value(), entry.offset()),
                        wanted -> true);
        engines.forEach(Engine::commit);
        Recorded same = refolded();

        for (String topic : List.of("namespaces", "applications", "completions", "heartbeats", "rejected")) {
            release.lines(topic).stream()
                    .collect(Collectors.groupingBy(line -> topic + " " + line.partition() + " " + line.key()))
                    .forEach((place, lines) -> assertEndsWith(same, place, published.get(place), lines));
        }
        try (books) {
            assertGivesTheSameAnswers(release.queries(books), same);
        }
    }

    @Test
    void shouldStopAtANewerSchemaAndNeverSkipIt() {
        READ_BACK.forEach((topic, type) -> {
            String record = release.lines(topic).stream()
                    .filter(line -> line.value() != null)
                    .findFirst()
                    .orElseThrow()
                    .value();
            for (String schema : List.of("99", "99999999999")) {
                assertThatThrownBy(() -> EventCodec.decode(
                                record.replaceFirst("\"schema\":\\d+", "\"schema\":" + schema)
                                        .getBytes(UTF_8),
                                type))
                        .isInstanceOf(Failure.class)
                        .hasMessageContainingAll("has schema " + schema, "upgrade it");
            }
        });
    }

    /** Of a table only the last record of each key was kept. */
    private static void assertEndsWith(Recorded same, String place, List<JsonNode> now, List<Release.Line> frozen) {
        assertThat(now).as(place).hasSizeGreaterThanOrEqualTo(frozen.size());
        for (int i = 0; i < frozen.size(); i++) {
            JsonNode record = now.get(now.size() - frozen.size() + i);
            if (frozen.get(i).value() == null) {
                assertThat(record).as(place).isNull();
            } else {
                same.assertHolds(place, record, frozen.get(i).json());
            }
        }
    }

    /** 0.1.0 marked no runs, but its status lists the gaps. */
    private Recorded refolded() {
        List<JsonNode> gaps = release.lines("answers").stream()
                .filter(line -> line.key().equals("STATUS"))
                .flatMap(line -> line.json().findValues("blindIntervals").stream())
                .flatMap(JsonNode::valueStream)
                .toList();
        BiFunction<JsonNode, String, Instant> time =
                (json, field) -> Instant.parse(json.get(field).asText());
        return Recorded.EXACTLY
                .outsideGaps()
                .but(Set.of("rules"))
                .but(
                        run -> release.isFirst()
                                && run.has("meteredSince")
                                && gaps.stream()
                                        .anyMatch(gap -> !time.apply(gap, "until")
                                                        .isBefore(time.apply(run, "meteredSince"))
                                                && time.apply(gap, "since").isBefore(time.apply(run, "observedAt"))),
                        Recorded.METER);
    }
}
