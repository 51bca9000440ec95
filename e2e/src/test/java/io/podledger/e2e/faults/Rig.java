package io.podledger.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.podledger.e2e.support.Broker;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Gateway;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.SmallDisk;
import io.podledger.e2e.support.WrongClock;
import io.podledger.kafka.Kafka;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** The processes of a fault run. Each comes back on the same port and directory. */
final class Rig implements AutoCloseable {
    static final String BROKER = "broker";
    static final String INGEST = "ingest";
    static final List<String> SERVES = List.of("serve-0", "serve-1", "serve-2");

    private final Path root = Shell.directory("faults");
    final Path clockIsAhead = root.resolve("ahead");
    final Gateway gateway;
    private final Map<String, Product> running = new ConcurrentHashMap<>();
    private final int firstPort = Shell.freePorts(SERVES.size());
    private final String brokers;
    private final String ingest;

    Rig(ControlPlane plane) throws Exception {
        gateway = new Gateway(plane);
        start(BROKER);
        brokers = get(BROKER).brokers();
        ingest = "ingest --bootstrap-server " + brokers + " --kubeconfig " + gateway.kubeconfig() + " --namespaces "
                + String.join(",", Churn.NAMESPACES);
        start(INGEST);
        SERVES.forEach(this::start);
        running.values().forEach(Product::awaitReady);
        keepEveryRecordOf("podledger.namespaces");
    }

    /** The witness looks up each answer among the records, and a run of an hour fills a segment that is then compacted. */
    private void keepEveryRecordOf(String topic) throws Exception {
        var lag = new ConfigEntry(
                "min.compaction.lag.ms", String.valueOf(Duration.ofDays(1).toMillis()));
        try (Admin admin = Admin.create(Kafka.at(brokers))) {
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, topic),
                            List.of(new AlterConfigOp(lag, AlterConfigOp.OpType.SET))))
                    .all()
                    .get();
        }
    }

    String brokers() {
        return brokers;
    }

    Product get(String name) {
        return running.get(name);
    }

    String url(String serve) {
        return "http://127.0.0.1:" + (firstPort + SERVES.indexOf(serve));
    }

    void start(String name) {
        running.put(
                name,
                switch (name) {
                    case BROKER -> Broker.start(root.resolve(name));
                    case INGEST -> WrongClock.launch(clockIsAhead, ingest);
                    default -> Product.launch(commandOf(name) + " --data-dir " + root.resolve(name));
                });
    }

    /** It comes back on a small disk, which then fills up. */
    void fillDiskOf(String serve) throws IOException {
        get(serve).stop();
        var disk = new SmallDisk();
        running.put(serve, disk.launch(commandOf(serve)));
        awaitHealthy();
        disk.fillUnder(get(serve));
    }

    private String commandOf(String serve) {
        return "serve --bootstrap-server " + brokers + " --listen " + url(serve).substring("http://".length());
    }

    void emptyStateOf(String serve) throws IOException {
        org.apache.kafka.common.utils.Utils.delete(root.resolve(serve).toFile());
    }

    /** As if it had been away for longer than tombstones are kept. */
    void ageStateOf(String serve) throws IOException {
        try (Stream<Path> files = Files.walk(root.resolve(serve))) {
            files.forEach(file -> assertThat(file.toFile().setLastModified(0)).isTrue());
        }
    }

    void expireOffsets() {
        SERVES.forEach(serve -> get(serve).stop());
        try (Admin admin = Admin.create(Kafka.at(brokers))) {
            await().ignoreExceptions()
                    .atMost(Product.PATIENCE)
                    .untilAsserted(() -> admin.deleteConsumerGroups(List.of("podledger.aggregate"))
                            .all()
                            .get());
        }
        SERVES.forEach(this::start);
    }

    /** Until every instance gives a current answer from every partition, as of a time after this call began. */
    void awaitHealthy() {
        Instant asked = Instant.now();
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(200))
                .atMost(Duration.ofMinutes(3))
                .failFast(() -> running.forEach((name, process) -> assertThat(process.isAlive())
                        .as(() -> name + " exited by itself: " + process.log())
                        .isTrue()))
                .untilAsserted(() -> SERVES.forEach(serve -> {
                    Product.Reply reply =
                            Product.send(HttpRequest.newBuilder(URI.create(url(serve) + "/v1/namespaces")));
                    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
                    assertThat(reply.json().at("/freshness/stale").asBoolean())
                            .as(reply.json().get("freshness").toString())
                            .isFalse();
                    assertThat(Instant.parse(reply.json().at("/freshness/asOf").asText()))
                            .isAfter(asked);
                }));
    }

    @Override
    public void close() {
        running.values().forEach(Product::close);
        gateway.close();
    }
}
