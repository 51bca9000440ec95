package io.podledger.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.HttpServer;
import io.podledger.api.Probes;
import io.podledger.api.access.Access;
import io.podledger.audit.archive.KafkaLog;
import io.podledger.audit.replay.Replay;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/** What podledger is measured beside, each as a program. */
public final class Baselines {
    static final ObjectMapper MAPPER = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    /** As many as serve has. */
    private static final int THREADS =
            Math.min(TopicSetup.DEFAULT_PARTITIONS, Runtime.getRuntime().availableProcessors());

    private static final ObjectReader READER = MAPPER.readerFor(Change.class);

    record Change(String type, String uid, Body object) {}

    record Body(String kind, Head meta, Pod facts) {}

    record Head(String uid, Map<String, String> labels) {}

    record Pod(String phase, Spec spec) {}

    record Spec(List<Part> containers) {}

    record Part(Map<String, Map<String, String>> resources) {
        long millicpu() {
            return (long) (1000 * Double.parseDouble(resources.get("requests").get("cpu")));
        }
    }

    record Held(String application, long millicpu, long memory) {
        byte[] toBytes() {
            byte[] name = application.getBytes(UTF_8);
            return ByteBuffer.allocate(16 + name.length)
                    .putLong(millicpu)
                    .putLong(memory)
                    .put(name)
                    .array();
        }

        static Held of(byte[] bytes) {
            return bytes == null
                    ? null
                    : new Held(
                            new String(bytes, 16, bytes.length - 16, UTF_8),
                            ByteBuffer.wrap(bytes).getLong(0),
                            ByteBuffer.wrap(bytes).getLong(8));
        }

        static Held moved(Held total, Held before, Held after) {
            return new Held(
                    "",
                    figure(total, Held::millicpu) - figure(before, Held::millicpu) + figure(after, Held::millicpu),
                    figure(total, Held::memory) - figure(before, Held::memory) + figure(after, Held::memory));
        }

        private static long figure(Held held, ToLongFunction<Held> part) {
            return held == null ? 0 : part.applyAsLong(held);
        }
    }

    /** A pod's new state; none if it is gone. */
    private record Update(String uid, Held held) {
        static Optional<Update> of(byte[] value) {
            try {
                Change change = READER.readValue(value);
                if (change.object == null || !change.object.kind.equals("Pod")) {
                    return Optional.ofNullable(change.uid).map(uid -> new Update(uid, null));
                }
                long millicpu = 0;
                long memory = 0;
                for (Part container : change.object.facts.phase.equals("Succeeded")
                        ? List.<Part>of()
                        : change.object.facts.spec.containers) {
                    millicpu += container.millicpu();
                    memory += Long.parseLong(container.resources.get("requests").get("memory"));
                }
                return Optional.of(new Update(
                        change.object.meta.uid,
                        new Held(change.object.meta.labels.get("sparkoperator.k8s.io/app-name"), millicpu, memory)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private Baselines() {}

    static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "limit" ->
                Limit.run(
                        new Tail.Opener(Kafka.at(arguments[1]), arguments[2], TopicSetup.DEFAULT_PARTITIONS), THREADS);
            case "replay" ->
                replay(new Tail.Opener(Kafka.at(arguments[1]), arguments[2], TopicSetup.DEFAULT_PARTITIONS));
            case "textbook" -> textbook(arguments[1], arguments[2], arguments[3]);
            default -> constant();
        }
    }

    /** Not a baseline: podledger's replay with all its history, timed from the same point as the limit is. */
    private static void replay(Tail.Opener topic) {
        long began = System.nanoTime();
        Replay.Result replayed = Replay.run(new KafkaLog(topic, fraction -> {}), LedgerConfig.REPLAY, null, null);
        QueryRouter router = replayed.router();
        double seconds = (System.nanoTime() - began) / 1e9;
        System.out.println(seconds + " "
                + new UsageQueries(router)
                        .namespaces("c", Listing.byName(Paging.ALL)).items().stream()
                                .mapToLong(item -> item.value()
                                        .figures()
                                        .held()
                                        .get(Amount.CPU)
                                        .longValue())
                                .sum());
        replayed.close();
    }

    /** Sums only the pods' cpu and memory: exactly once, with three RocksDB stores, and both totals forwarded for each event. */
    private static void textbook(String brokers, String prefix, String stateDir) throws InterruptedException {
        var topology = new Topology()
                .addSource("in", new StringDeserializer(), new ByteArrayDeserializer(), prefix + "events")
                .addProcessor("sum", Textbook::new, "in");
        for (String name : List.of("pods", "applications", "namespaces")) {
            topology.addStateStore(
                    Stores.keyValueStoreBuilder(
                                    Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
                            .withCachingEnabled(),
                    "sum");
        }
        Stream.of("applications", "namespaces")
                .forEach(name -> topology.addSink(
                        name, prefix + "textbook-" + name, new StringSerializer(), new ByteArraySerializer(), "sum"));
        var config = new Properties();
        config.putAll(Map.of(
                "bootstrap.servers",
                brokers,
                "application.id",
                prefix + "textbook",
                "state.dir",
                stateDir,
                "processing.guarantee",
                "exactly_once_v2",
                // What serve takes while it is behind.
                "commit.interval.ms",
                700,
                "statestore.cache.max.bytes",
                64 << 20,
                "producer.batch.size",
                128 << 10,
                "num.stream.threads",
                THREADS,
                "session.timeout.ms",
                6000,
                "heartbeat.interval.ms",
                1000));
        config.put("producer.linger.ms", config.get("commit.interval.ms"));
        new KafkaStreams(topology, config).start();
        Thread.currentThread().join();
    }

    private static final class Textbook extends ContextualProcessor<String, byte[], String, byte[]> {
        private final Map<String, KeyValueStore<String, byte[]>> stores = new HashMap<>();

        @Override
        public void process(org.apache.kafka.streams.processor.api.Record<String, byte[]> record) {
            Update.of(record.value()).ifPresent(update -> {
                Held before = Held.of(store("pods").get(update.uid));
                if (before != null || update.held != null) {
                    store("pods").put(update.uid, update.held == null ? null : update.held.toBytes());
                    Map.of(
                                    "applications",
                                    record.key() + "/" + requireNonNullElse(update.held, before).application,
                                    "namespaces",
                                    record.key())
                            .forEach((name, key) -> {
                                Held total = Held.moved(Held.of(store(name).get(key)), before, update.held);
                                store(name).put(key, total.toBytes());
                                context().forward(record.withKey(key).withValue(Json.write(total)), name);
                            });
                }
            });
        }

        private KeyValueStore<String, byte[]> store(String name) {
            return stores.computeIfAbsent(name, context()::getStateStore);
        }
    }

    /** podledger's own server, with no books behind it: /livez is a constant. */
    private static void constant() throws IOException, InterruptedException {
        var endpoint = new io.podledger.api.access.Endpoint(
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                new Access.ThisMachine(),
                null,
                false);
        var unused = new HttpServer(
                endpoint,
                new Probes(Optional::empty, Optional::empty, List::of),
                new PrometheusMeterRegistry(PrometheusConfig.DEFAULT),
                null);
        System.out.println("HTTP   http://127.0.0.1:" + endpoint.port() + "\nKafka  none");
        Thread.currentThread().join();
    }
}
