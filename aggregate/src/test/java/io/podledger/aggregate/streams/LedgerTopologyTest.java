package io.podledger.aggregate.streams;

import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.advice.SampleKeys;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.kafka.StreamsNames;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.Sampling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTopologyTest {
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final Tasks tasks = new Tasks();
    private TopologyTestDriver driver;
    private Bench bench;

    /** Sends through the topology, in place of the bare ledger. */
    private final class Driven extends Bench {
        @Override
        public void sendRaw(byte[] key, byte[] value) {
            driver.createInputTopic("t.events", new ByteArraySerializer(), new ByteArraySerializer())
                    .pipeInput(key, value);
            collect();
        }

        @Override
        public void sendSampling(byte[] value) {
            driver.createInputTopic("t.samples", new ByteArraySerializer(), new ByteArraySerializer())
                    .pipeInput(value);
            collect();
        }

        @Override
        public StoreReader samples() {
            return new EncodedReader(driver.getKeyValueStore(StreamsNames.SAMPLES_STORE));
        }

        private void collect() {
            for (Topic topic : EnumSet.complementOf(EnumSet.of(Topic.EVENTS, Topic.SAMPLES))) {
                driver.createOutputTopic(topic.named("t."), new StringDeserializer(), new ByteArrayDeserializer())
                        .readKeyValuesToList()
                        .forEach(record -> published.add(new Published(
                                topic,
                                record.key,
                                record.value == null ? null : Json.read(record.value, JsonNode.class))));
            }
        }

        @Override
        public StoreReader store() {
            return new EncodedReader(driver.getKeyValueStore(StreamsNames.LEDGER_STORE));
        }
    }

    @BeforeEach
    void start(@TempDir Path state) {
        var config = new Properties();
        config.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
        driver = new TopologyTestDriver(
                LedgerTopology.build(
                        "t.",
                        1,
                        LedgerConfig.DEFAULT,
                        meters,
                        new RunMeters(meters, () -> Teams.NONE),
                        tasks,
                        (store, shard, settings, outputs) -> Optional.empty()),
                config);
        bench = new Driven();
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    @Test
    void shouldPublishAndStoreExactlyWhatTheBareLedgerDoes() {
        var bare = new Bench();
        for (Bench each : List.of(bench, bare)) {
            Kube job = spark("job", 2).submission("s1", 1);
            each.start(
                    Kube.namespace("ns"),
                    job.state("RUNNING"),
                    pod("a", 1).ofSpark("job"),
                    spark("old", 1).state("FAILED"));
            each.put(pod("b", 2)
                    .text("/metadata/deletionTimestamp", each.now)
                    .set("/metadata/deletionGracePeriodSeconds", 5));
            // The release has an event to itself: of two records for a key, a commit publishes only the later.
            each.after(10)
                    .beat()
                    .put(job.state("COMPLETED"))
                    .delete(job)
                    .after(60)
                    .start(Kube.namespace("ns"), pod("c", 4));
            each.poll(pod("c", 4).using("1", "1Gi")).after(30).poll(pod("c", 4).using("2", "2Gi"));
        }
        // Kafka orders records within a topic, not between topics.
        Comparator<Bench.Published> byTopic = Comparator.comparing(Bench.Published::topic);
        assertThat(bench.published.stream().sorted(byTopic))
                .containsExactlyElementsOf(
                        bare.published.stream().sorted(byTopic).toList());
        assertThat(bench.millicpu("held")).isEqualTo(4000);
        assertThat(bench.records(Topic.RECOMMENDATIONS)).hasSize(2);
        assertThat(bench.records(Topic.APPLICATIONS)).containsNull();
        assertThat(bench.status()).isEqualTo(bare.status());

        assertThat(bench.store().rows(StoreKeys.objects(Bench.CLUSTER, GroupKind.POD)))
                .isEqualTo(bare.store().rows(StoreKeys.objects(Bench.CLUSTER, GroupKind.POD)));
    }

    @Test
    void shouldRejectWhatItCannotReadAndGoOn() {
        bench.start(pod("a", 1));
        String good = new String(
                Json.write(new Event.Seen(
                        "c",
                        bench.epoch,
                        bench.now,
                        Event.Action.ADD,
                        pod("b", 8).read())),
                UTF_8);
        List<String> values = List.of(
                "hunter2",
                "[]",
                "{}",
                "null",
                "",
                good + "hunter2",
                good.replace("\"seen\"", "\"hunter2\""),
                good.replace("\"8\"", "\"hunter2\""),
                good.replace("\"8\"", "null"),
                good.replace("\"phase\":\"Running\"", "\"phase\":null"),
                good.replace("\"meta\"", "\"hunter2\""),
                good.replace("\"epoch\"", "\"hunter2\""),
                good.replace("\"containers\":[", "\"containers\":[null,"),
                good.replace("\"name\":\"b\"", "\"name\":\"hunter2/b\""),
                good.replace(
                        "\"generation\":1",
                        "\"deletionGracePeriodSeconds\":1,\"deletionTimestamp\":\"+999999999-01-01T00:00:00Z\""),
                good.replace("2026-03-01", "+99999-03-01"));
        values.forEach(value -> bench.sendRaw("c/ns".getBytes(UTF_8), value.getBytes(UTF_8)));
        bench.sendRaw(null, null);
        bench.sendRaw("c/other".getBytes(UTF_8), good.getBytes(UTF_8));

        assertThat(bench.records(Topic.REJECTED))
                .hasSize(values.size() + 2)
                .allSatisfy(rejection -> assertThat(rejection.toString()).doesNotContain("hunter2"));
        assertThat(meters.get("podledger.ledger.rejected").counters().stream()
                        .mapToDouble(Counter::count)
                        .sum())
                .isEqualTo(values.size() + 2);
        assertThat(bench.put(pod("c", 2)).millicpu("held")).isEqualTo(3000);
    }

    @Test
    void shouldPublishAKeysLastRecordInACommitAndEachThatASubmitterWaitsFor() {
        var source = new Bench().start(Kube.namespace("ns"));
        int opening = source.log.size();
        Kube job = spark("job", 1);
        source.put(
                        job,
                        job.state("SUBMITTED"),
                        pod("a", 1).ofSpark("job"),
                        spark("job", 2).generation(2),
                        spark("job", 2).generation(2).state("RUNNING"),
                        pod("b", 4))
                .delete(pod("b", 4));

        var sent = new ArrayList<String>();
        Outputs outputs = (topic, key, value) -> {
            if (topic != Topic.SPANS) {
                sent.add(topic + " "
                        + (value == null
                                ? "gone"
                                : Json.tree(value).at("/position/offset").asInt() - opening));
            }
        };
        var engine = new Engine(new MemoryStore(), Shard.ONLY, LedgerConfig.DEFAULT, outputs);
        source.log.forEach(entry -> {
            if (entry.offset() == opening) {
                engine.commit();
                sent.clear();
            }
            engine.apply(entry.key(), entry.value(), entry.offset());
        });
        engine.commit();
        assertThat(sent)
                .containsExactly(
                        "APPLICATIONS 0",
                        "APPLICATIONS 3",
                        "APPLICATIONS 5",
                        "APPLICATIONS gone",
                        "APPLICATIONS 4",
                        "NAMESPACES 6",
                        "COMPLETIONS 6");
    }

    @Test
    void shouldSkipASampleThatItCannotReadAndLeaveTheBooksAlone() {
        bench.start(pod("a", 1));
        var before = List.copyOf(bench.published);
        String good = """
                {"type":"batch","schema":1,"cluster":"c","namespace":"ns","polledAt":"2026-03-01T00:00:00Z","workloadPods":2,"namespacePods":2,
                 "workload":{"group":"","kind":"Pod","name":"a"},"pods":[{"name":"a","uid":"a","application":{"group":"","kind":"Pod","name":"a"},
                 "timestamp":"2026-03-01T00:00:00Z","windowMillis":1,"containers":[{"name":"main","bytes":5,"requestMillicpu":0,"requestBytes":0}]}]}""";
        Stream.of(
                        good,
                        "{}",
                        "x",
                        good.replace(":5,", ":-5,"),
                        good.replace("\"timestamp\":\"2026", "\"timestamp\":\"2926"),
                        good.replace("\"ns\"", "\"n/s\""))
                .forEach(value -> bench.sendSampling(value.getBytes(UTF_8)));
        assertThat(meters.counter("podledger.samples.records", "result", "skipped")
                        .count())
                .isEqualTo(5);
        assertThat(meters.counter("podledger.samples.records", "result", "applied")
                        .count())
                .isOne();
        assertThat(bench.published).isEqualTo(before);
    }

    @Test
    void shouldStopAtARecordFromANewerRelease() {
        assertThatThrownBy(() ->
                        bench.sendRaw("c/ns".getBytes(UTF_8), "{\"type\":\"future\",\"schema\":2}".getBytes(UTF_8)))
                .rootCause()
                .hasMessageContaining("has schema 2");
    }

    @Test
    void shouldKeepTheBooksGoingWhenSamplesFail() {
        bench.start(pod("a", 1));
        driver.<String, byte[]>getKeyValueStore(StreamsNames.SAMPLES_STORE)
                .put(SampleKeys.poll(Bench.CLUSTER).text(), new byte[] {1, 1});

        bench.polled(Sampling.State.LIVE).put(pod("b", 2));

        assertThat(meters.counter("podledger.samples.records", "result", "failed")
                        .count())
                .isOne();
        assertThat(bench.table(Topic.NAMESPACES)
                        .get("c/ns")
                        .at("/held/requests.millicpu")
                        .asInt())
                .isEqualTo(3000);
    }

    @Test
    void shouldReadANamespaceFromTheStoreOnceForEachChange() {
        bench.start(pod("a", 1)).beat();
        var lookUps = new AtomicInteger();
        Key<NamespaceEntry> key = StoreKeys.namespaces(Bench.CLUSTER).key("ns");
        Supplier<NamespaceEntry> query = () -> tasks.reader(0, Tasks.Views::ledger, () -> {
                    lookUps.incrementAndGet();
                    return driver.getKeyValueStore(StreamsNames.LEDGER_STORE);
                })
                .get(key);
        assertThat(query.get()).isNotNull().isEqualTo(bench.store().get(key)).isEqualTo(query.get());
        assertThat(lookUps).hasValue(1);

        bench.put(pod("b", 2));
        assertThat(query.get().figures().held().get(Amount.CPU)).isEqualTo(3000);

        bench.beat();
        assertThat(query.get().figures().held().get(Amount.CPU)).isEqualTo(3000);
        assertThat(lookUps).hasValue(2);
    }

    @Test
    void shouldGiveATaskThatRunsAloneTheWholeCache() {
        assertThat(tasks.shareOf(1200)).isEqualTo(1200);
        Tasks.Views other = tasks.start(7);
        assertThat(tasks.shareOf(1200)).isEqualTo(600);
        tasks.stop(7, other);
        assertThat(tasks.shareOf(1200)).isEqualTo(1200);
    }

    @Test
    void shouldFailLoudlyIfStreamsCommitsWithoutCallingTheHook() {
        var hook = new CommitHook();
        hook.worked();
        hook.flushCache();
        hook.commit(Map.of());

        hook.worked();
        assertThatThrownBy(() -> hook.commit(Map.of())).hasMessageContaining("without calling the hook");
    }

    @Test
    void shouldNameADamagedEntryAndWhatToDo() {
        bench.start(pod("a", 1));
        driver.<String, byte[]>getKeyValueStore(StreamsNames.LEDGER_STORE).put("n/c/other", new byte[] {1, 1});

        assertThatThrownBy(() -> bench.put(pod("b", 2).in("other")))
                .rootCause()
                .hasMessageContainingAll("n/c/other", "podledger rebuild");
    }
}
