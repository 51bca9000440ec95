package io.podledger.audit.replay;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.HeldRecord;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.audit.Logs;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.report.Report;
import io.podledger.history.table.Database;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rebuild works out, with no broker. HistoryIT and AuditIT write it to one. */
class RebuildPartsTest {

    private final Bench bench = new Bench()
            .start(namespace("ns"), pod("steady", 1), pod("brief", 2))
            .live(60);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldMendTheSpansThatARepairHadToEndLate(boolean followedMeanwhile) {
        var lost = new HashMap<String, MemoryStore.Entry>();
        bench.storedValues().forEach((key, value) -> {
            if (value instanceof StoredSpan stored
                    && "brief".equals(stored.span().name())) {
                lost.put(key, null);
            }
        });
        bench.restartWith(lost)
                .delete(pod("brief", 2))
                .live(40)
                .start(namespace("ns"), pod("steady", 1))
                .live(20);
        assertThat(bench.table(Topic.SPANS).keySet()).anyMatch(key -> key.contains("//reopened/"));
        if (followedMeanwhile) {
            assertThat(millicoreSeconds()).isEqualTo(Map.of("steady", "120000", "brief", "200000"));
        }

        rebuildSpans();

        assertThat(millicoreSeconds()).isEqualTo(Map.of("steady", "120000", "brief", "120000"));
        int records = bench.published.size();
        rebuildSpans();
        assertThat(bench.published).as("a second rebuild").hasSize(records);
    }

    @Test
    void shouldLetTheGapsOfTheOlderPastExpire() {
        int head = bench.after(600)
                .start(namespace("ns"), pod("steady", 1))
                .live(600)
                .log
                .size();
        Instant seam = bench.now;
        bench.start(namespace("ns"), pod("steady", 1)).live(60);
        MemoryStore rebuilt = Replay.fold(
                        Logs.of(bench, head), LedgerConfig.DEFAULT, partition -> (topic, key, value) -> {}, null, null)
                .committed(0);

        new OlderPast(new Changelog(this::readStore), 0, rebuilt, Bench.CLUSTER).keepBefore(seam, new LiveSpans.Lane());

        var entries = new HashMap<String, MemoryStore.Entry>();
        bench.copyOfStore().keySet().forEach(key -> entries.put(key, null));
        entries.putAll(rebuilt.entries());
        assertThat(bench.restartWith(entries).store().rows(StoreKeys.blindIntervals(Bench.CLUSTER)))
                .anyMatch(row -> row.value().to().isBefore(seam));
        bench.after(LedgerConfig.DEFAULT.retention().toSeconds() - 300).beat();
        assertThat(bench.store().rows(StoreKeys.blindIntervals(Bench.CLUSTER)))
                .isNotEmpty()
                .noneMatch(row -> row.value().to().isBefore(seam));
    }

    @Test
    void shouldRefuseAStateInWhichEventsStillWaitAfterAnUpgrade() {
        Key<HeldRecord> key = StoreKeys.heldRecords().key(StoreKeys.ascending(99));
        bench.restartWith(Map.of(
                key.text(),
                new MemoryStore.Entry(
                        Codec.encode(new HeldRecord(99, null, null), HeldRecord.class), HeldRecord.class)));

        assertThatThrownBy(() -> new Changelog(this::readStore)).hasMessageContaining("is being upgraded");
    }

    private void readStore(Consumer<Tail.Entry> each) {
        bench.copyOfStore()
                .forEach((key, entry) -> each.accept(new Tail.Entry(0, 0, key.getBytes(UTF_8), entry.bytes())));
    }

    private void rebuildSpans() {
        try (Database database = Database.temporary()) {
            var replayed = new DiskTopic(database, DiskTopic.Keep.LAST);
            Replay.fold(
                            Logs.of(bench, 0),
                            LedgerConfig.DEFAULT,
                            partition -> (topic, key, value) -> {
                                if (topic == Topic.SPANS) {
                                    replayed.add(partition, key, value);
                                }
                            },
                            null,
                            null)
                    .committed(0);
            var rebuild = new SpanRebuild(
                    database,
                    new LiveSpans(database, Logs.topicsOf(bench.published).history()));
            rebuild.recompute(0, Bench.CLUSTER, new TimeRange(Instant.EPOCH, Instant.MAX), Instant.EPOCH);
            rebuild.reconcile(
                    replayed,
                    record -> bench.published.add(new Bench.Published(
                            Topic.SPANS,
                            record.key(),
                            record.value() == null
                                    ? null
                                    : Json.read(record.value().getBytes(UTF_8), JsonNode.class))));
        }
    }

    private Map<String, String> millicoreSeconds() {
        return Pasts.report(bench, Report.GroupBy.APPLICATION, Basis.HELD).items().stream()
                .collect(Collectors.toMap(
                        row -> row.owner().name(),
                        row -> row.consumption().resourceSeconds().get(Amount.CPU)));
    }
}
