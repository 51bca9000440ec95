package io.podledger.e2e.bench;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.streams.StreamsSettings;
import io.podledger.cli.service.TopicSetup;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.Json;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A workload on Kafka, and the programs that read it. Each has a JVM of its own, and must arrive at the right total. */
final class Log {
    private final String prefix;
    private final Workload workload;
    private final long events;

    Log(String prefix, int pods, Consumer<Workload> play) {
        this.prefix = prefix;
        var config = new HashMap<>(TestKafka.client());
        config.putAll(Map.of("compression.type", "lz4", "batch.size", 128 << 10, "linger.ms", 50));
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer())) {
            var ingest = new PlayedIngest(producer, prefix, TopicSetup.DEFAULT_PARTITIONS);
            workload = new Workload(ingest, pods);
            workload.list();
            play.accept(workload);
            events = ingest.events();
        }
    }

    long events() {
        return events;
    }

    /** Events a second, for a program that times itself. */
    double rateOf(String program) {
        String[] result = Shell.run("", baseline(program, TestKafka.brokers(), prefix))
                .output()
                .strip()
                .split(" ", -1);
        assertThat(Long.parseLong(result[1])).as(program).isEqualTo(workload.millicpu());
        return (double) events / Double.parseDouble(result[0]);
    }

    double textbookRate() throws Exception {
        try (Admin admin = Admin.create(TestKafka.client())) {
            forget(admin, prefix + "textbook");
            admin.createTopics(Stream.of("applications", "namespaces")
                            .map(name ->
                                    new NewTopic(prefix + "textbook-" + name, TopicSetup.DEFAULT_PARTITIONS, (short) 1))
                            .toList())
                    .all()
                    .get();
            try (var textbook = Product.launch(baseline(
                    "textbook",
                    TestKafka.brokers(),
                    prefix,
                    Shell.directory("state").toString()))) {
                double rate = committedRate(admin, prefix + "textbook");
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
    }

    /** A serve that has read it all from nothing, and how fast. */
    record Served(Product serve, double rate) implements AutoCloseable {
        @Override
        public void close() {
            serve.stop();
        }
    }

    Served serve() throws Exception {
        try (Admin admin = Admin.create(TestKafka.client())) {
            forget(admin, StreamsSettings.group(prefix));
            Product serve = Product.launch(List.of(
                    "env",
                    "PODLEDGER_HOME=" + Product.JAR.getParent(),
                    "JAVA_HOME=" + System.getProperty("java.home"),
                    "JAVA_OPTS=-Xmx512m " + System.getProperty("serve", ""),
                    "sh",
                    "-c",
                    "exec ../cli/src/dist/bin/podledger serve --listen :0 " + TestKafka.flags(prefix) + " --data-dir "
                            + Shell.directory("data")));
            double rate = committedRate(admin, StreamsSettings.group(prefix));
            eventually(() -> assertThat(serve.get("/v1/namespaces?limit=10000")
                            .get("items")
                            .valueStream()
                            .mapToLong(
                                    item -> item.at("/held/requests.millicpu").asLong())
                            .sum())
                    .isEqualTo(workload.millicpu()));
            return new Served(serve, rate);
        }
    }

    static List<String> baseline(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Xmx2g",
                                "-cp",
                                Product.JAR + File.pathSeparator + "target/test-classes",
                                Baselines.class.getName()),
                        Stream.of(arguments))
                .toList();
    }

    /** From the group's first commit to its last, so that starting up does not count. */
    private double committedRate(Admin admin, String group) {
        Callable<Long> committed =
                () -> admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values().stream()
                        .mapToLong(OffsetAndMetadata::offset)
                        .sum();
        var patiently =
                await().pollInSameThread().pollInterval(Duration.ofMillis(100)).atMost(Duration.ofMinutes(20));
        long first = patiently.until(committed, count -> count > 0);
        long began = System.nanoTime();
        patiently.until(committed, count -> count == events);
        return (double) (events - first) / ((double) (System.nanoTime() - began) / 1e9);
    }

    private static void forget(Admin admin, String group) throws Exception {
        if (admin.listGroups().all().get().stream()
                .anyMatch(listing -> listing.groupId().equals(group))) {
            await().ignoreExceptions()
                    .atMost(Product.PATIENCE)
                    .untilAsserted(() ->
                            admin.deleteConsumerGroups(List.of(group)).all().get());
        }
        admin.deleteTopics(admin.listTopics().names().get().stream()
                        .filter(name -> name.startsWith(group + "-"))
                        .toList())
                .all()
                .get();
    }
}
