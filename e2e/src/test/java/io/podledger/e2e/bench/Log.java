package io.podledger.e2e.bench;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.history.table.Database;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.Sampling;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;

/** A workload on Kafka, and the programs that read it. Each has a JVM of its own, and must arrive at the right total. */
final class Log implements AutoCloseable {
    static final ConditionFactory PATIENTLY =
            await().pollInSameThread().pollInterval(Duration.ofMillis(100)).atMost(Duration.ofMinutes(20));

    private static final String SERVE_HEAP = "-Xmx512m";

    private final String prefix;
    private final Admin admin = Admin.create(TestKafka.client());
    private final KafkaProducer<String, byte[]> producer;
    private final Consumer<ProducerRecord<String, byte[]>> send;
    private final PlayedIngest ingest;
    private final Workload workload;
    private Consumer<ProducerRecord<String, byte[]>> played;
    private Path data;

    Log(String prefix, int pods, Consumer<Workload> play) {
        this.prefix = prefix;
        var config = new HashMap<>(TestKafka.client());
        config.putAll(Map.of("compression.type", "lz4", "batch.size", 128 << 10, "linger.ms", 5));
        producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        send = PlayedIngest.to(producer);
        played = send;
        ingest = new PlayedIngest(record -> played.accept(record), prefix, TopicSetup.DEFAULT_PARTITIONS);
        workload = new Workload(ingest, pods);
        play.accept(workload);
        producer.flush();
    }

    long events() {
        return ingest.events();
    }

    /** More events, made beforehand so that making them takes no core while they are timed. They must all be sent. */
    List<ProducerRecord<String, byte[]>> prepare(Consumer<Workload> play) {
        var records = new ArrayList<ProducerRecord<String, byte[]>>();
        played = records::add;
        play.accept(workload);
        return records;
    }

    /** The records of one poll of all pods. */
    List<ProducerRecord<String, byte[]>> poll() {
        List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
        String topic = Topic.SAMPLES.named(prefix);
        for (Sampling record : ingest.poll()) {
            if (record instanceof Sampling.Poll) {
                IntStream.range(0, TopicSetup.DEFAULT_PARTITIONS)
                        .forEach(partition ->
                                records.add(new ProducerRecord<>(topic, partition, record.key(), Json.write(record))));
            } else {
                records.add(new ProducerRecord<>(topic, record.key(), Json.write(record)));
            }
        }
        return records;
    }

    void sendAndAwait(List<ProducerRecord<String, byte[]>> records) {
        records.forEach(send);
        awaitCommitted(StreamsNames.group(prefix));
    }

    Flow flow(List<ProducerRecord<String, byte[]>> records, int perSecond) {
        return new Flow(records.size(), perSecond, index -> send.accept(records.get(index)));
    }

    /** Events a second, for a program that times itself. */
    double rateOf(String program) {
        String[] result = Shell.run("", baseline(program, TestKafka.brokers(), prefix))
                .output()
                .strip()
                .split(" ", -1);
        assertThat(Long.parseLong(result[1])).as(program).isEqualTo(workload.millicpu());
        return (double) events() / Double.parseDouble(result[0]);
    }

    double textbookRate() throws Exception {
        forget(prefix + "textbook");
        admin.createTopics(Stream.of("applications", "namespaces")
                        .map(name ->
                                new NewTopic(prefix + "textbook-" + name, TopicSetup.DEFAULT_PARTITIONS, (short) 1))
                        .toList())
                .all()
                .get();
        try (var textbook = Product.launch(like(
                "serve",
                SERVE_HEAP,
                "textbook",
                TestKafka.brokers(),
                prefix,
                Shell.directory("state").toString()))) {
            double rate = committedRate(prefix + "textbook", () -> {});
            eventually(() -> {
                var totals = new HashMap<String, String>();
                TestKafka.read(TestKafka.brokers(), prefix + "textbook-namespaces")
                        .forEach(record -> totals.put(record.key(), record.value()));
                assertThat(totals.values().stream()
                                .mapToLong(value -> Json.read(value.getBytes(UTF_8), JsonNode.class)
                                        .get("millicpu")
                                        .asLong())
                                .sum())
                        .isEqualTo(workload.millicpu());
            });
            assertThat(textbook.isAlive()).as(textbook.log()).isTrue();
            return rate;
        }
    }

    /** A serve that reads it all from nothing. */
    Product serve() throws Exception {
        forget(StreamsNames.group(prefix));
        HistoryTopics.ALL.forEach(topic -> deleteTopics(topic.named(prefix)));
        data = Shell.directory("data");
        return restart("");
    }

    Product restart(String options) {
        return serve(prefix, data, options);
    }

    static Product serve(String prefix, Path data, String options) {
        return Product.launch(Product.installed(
                SERVE_HEAP + " " + System.getProperty("serve", ""),
                "serve --listen :0 " + TestKafka.flags(prefix) + " --data-dir " + data + " " + options));
    }

    /** Until the history has it all too. */
    double rateOf(Product serve) {
        double rate = committedRate(StreamsNames.group(prefix), () -> awaitHistory(serve));
        awaitTotal(serve);
        return rate;
    }

    /** Events a second, were the fold free: a serve that has stopped is started again without its history file. */
    double rateOfHistoryAlone() throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            Database.delete(files.filter(file -> file.endsWith("history.duckdb"))
                    .findAny()
                    .orElseThrow());
        }
        try (Product serve = restart("").awaitReady()) {
            double rate = (double) events() / Results.millis(() -> awaitHistory(serve)) * 1e3;
            serve.stop();
            return rate;
        }
    }

    private void awaitHistory(Product serve) {
        String url = serve.awaitReady().url() + "/v1/namespaces/ns-0?at="
                + ingest.now().minus(Event.HEARTBEAT_INTERVAL);
        PATIENTLY.until(
                () -> Product.send(HttpRequest.newBuilder(URI.create(url))).status() == 200);
    }

    void awaitTotal(Product serve) {
        awaitCommitted(StreamsNames.group(prefix));
        eventually(() -> assertThat(millicpuOf(serve)).isEqualTo(workload.millicpu()));
    }

    record Totals(
            List<Total> items, @JsonProperty("continue") String next) {}

    record Total(Map<String, Long> held) {}

    static long millicpuOf(Product serve) {
        long sum = 0;
        for (String next = ""; next != null; ) {
            Product.Reply reply = serve.request("/v1/namespaces?limit=10000&continue=" + next);
            assertThat(reply.status()).as(reply.body()).isEqualTo(200);
            Totals page = Baselines.read(reply.body(), Totals.class);
            sum += page.items.stream()
                    .mapToLong(item -> item.held.getOrDefault(Amount.CPU, 0L))
                    .sum();
            next = page.next;
        }
        return sum;
    }

    /** With the options that the script gives the JVM of {@code podledger replay}, and so with all that serve gets. */
    static List<String> baseline(String... arguments) {
        return like("replay", "-Xmx2g", arguments);
    }

    private static List<String> like(String command, String heap, String... arguments) {
        Path home = Shell.directory("echo");
        String options = Shell.run(
                        "",
                        List.of(
                                "sh",
                                "-c",
                                "mkdir $0/bin && ln -s /bin/echo $0/bin/java && JAVA_HOME=$0 PODLEDGER_HOME=$0/none ../cli/src/dist/bin/podledger "
                                        + command,
                                home.toString()))
                .output()
                .replaceFirst("(?s) -jar .*", "");
        return Stream.of(
                        Stream.of(Product.tool("java"), heap),
                        Stream.of(options.split(" ", -1)),
                        Stream.of(
                                "-cp",
                                Product.JAR + File.pathSeparator + "target/test-classes",
                                Baselines.class.getName()),
                        Stream.of(arguments))
                .flatMap(part -> part)
                .toList();
    }

    /** From the group's first commit to its last, so that starting up does not count. */
    private double committedRate(String group, Runnable afterwards) {
        long first = PATIENTLY.until(() -> committed(group), count -> count > 0);
        return (double) (events() - first)
                / Results.millis(() -> {
                    awaitCommitted(group);
                    afterwards.run();
                })
                * 1e3;
    }

    private void awaitCommitted(String group) {
        PATIENTLY.until(() -> committed(group) == events());
    }

    private long committed(String group) throws Exception {
        return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().entrySet().stream()
                .filter(offset -> offset.getKey().topic().equals(Topic.EVENTS.named(prefix)))
                .mapToLong(offset -> offset.getValue().offset())
                .sum();
    }

    /** The broker would go on compacting its topics, and take a core from the next benchmark. */
    @Override
    public void close() {
        try (admin) {
            producer.close();
            deleteTopics(prefix);
        }
    }

    private void forget(String group) throws Exception {
        if (admin.listGroups().all().get().stream()
                .anyMatch(listing -> listing.groupId().equals(group))) {
            await().ignoreExceptions()
                    .atMost(Product.PATIENCE)
                    .untilAsserted(() ->
                            admin.deleteConsumerGroups(List.of(group)).all().get());
        }
        deleteTopics(group + "-");
    }

    private void deleteTopics(String start) {
        List<String> names = admin.listTopics().names().toCompletionStage().toCompletableFuture().join().stream()
                .filter(name -> name.startsWith(start))
                .toList();
        admin.deleteTopics(names)
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }
}
