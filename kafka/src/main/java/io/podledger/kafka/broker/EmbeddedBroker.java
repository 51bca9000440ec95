package io.podledger.kafka.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.model.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real one-node KRaft broker on loopback. Kafka's server classes are not public API, so only this class uses them. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1:";

    private final KafkaRaftServer server;
    private final String address;

    /** Returns when the broker is ready. The caller has the last word on its settings. */
    public EmbeddedBroker(Path logs, int port, Consumer<Properties> adjust) {
        address = LOOPBACK + port;
        if (!Files.exists(logs.resolve("meta.properties"))) {
            format(logs);
        }
        Properties config = config(logs, LOOPBACK + freePort(0));
        adjust.accept(config);
        server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
        server.startup();
    }

    public String address() {
        return address;
    }

    private Properties config(Path logs, String controller) {
        var config = new Properties();
        config.put("process.roles", "broker,controller");
        config.put("node.id", "1");
        config.put("log.dirs", logs.toString());
        config.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        config.put("advertised.listeners", "PLAINTEXT://" + address);
        config.put("controller.listener.names", "CONTROLLER");
        config.put("controller.quorum.voters", "1@" + controller);
        config.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT");
        config.put("auto.create.topics.enable", "false");
        Stream.of(
                        "offsets.topic.replication.factor",
                        "offsets.topic.num.partitions",
                        "transaction.state.log.replication.factor",
                        "transaction.state.log.min.isr",
                        "transaction.state.log.num.partitions",
                        "share.coordinator.state.topic.replication.factor",
                        "share.coordinator.state.topic.min.isr")
                .forEach(key -> config.put(key, "1"));
        Stream.of("num.network.threads", "num.io.threads", "background.threads").forEach(key -> config.put(key, "2"));
        config.put("log.cleaner.dedupe.buffer.size", "16777216");
        config.put("group.initial.rebalance.delay.ms", "0");
        // The controller would write, and sync to disk, an empty record twice a second.
        config.put("metadata.max.idle.interval.ms", "0");
        config.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
        // After a kill -9 the broker cannot register until its old session has run out.
        config.put("broker.session.timeout.ms", "2000");
        config.put("broker.heartbeat.interval.ms", "500");
        // It then also begins to load its groups twice. A first load that is still in one read when the second begins
        // makes Kafka 4.4 serve them half loaded.
        config.put("offsets.load.buffer.size", "32768");
        return config;
    }

    private static void format(Path logs) {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setDirectories(List.of(logs.toString()))
                    .setMetadataLogDirectory(logs.toString())
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
        } catch (Exception e) {
            throw Failure.badInput("cannot keep Kafka's data in " + logs + ": " + Failure.rootMessage(e));
        }
    }

    /** That one if it is free, or any if it is not or is 0. */
    public static int freePort(int preferred) {
        try (var socket = new ServerSocket(preferred, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            if (preferred == 0) {
                throw Failure.unavailable("found no free port on loopback: " + Failure.rootMessage(e));
            }
            return freePort(0);
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
