package io.podledger.e2e.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Broker;
import io.podledger.e2e.support.Contract;
import io.podledger.e2e.support.Product;
import io.podledger.model.Json;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;

/** A broker on the node's network, where pods can reach it. */
final class NodeKafka implements AutoCloseable {
    static final String ADDRESS = Node.ADDRESS + ":9092";

    private final Node node;
    private final Product broker;

    /** Returns before the broker is ready. */
    NodeKafka(Node node) {
        this.node = node;
        broker = Product.launch(node.command(Product.java(Stream.of(
                "-cp",
                Product.JAR + File.pathSeparator + "target/test-classes",
                Broker.class.getName(),
                node.directory().resolve("kafka").toString(),
                "listeners=PLAINTEXT://" + ADDRESS + ",CONTROLLER://127.0.0.1:9093",
                "advertised.listeners=PLAINTEXT://" + ADDRESS,
                "controller.quorum.voters=1@127.0.0.1:9093"))));
    }

    void awaitReady() {
        broker.awaitReady();
    }

    /** The committed values of a topic, each held to the AsyncAPI document. */
    List<JsonNode> read(String topic) {
        List<String> values = node.run(
                        "kcat", "-b", ADDRESS, "-t", topic, "-C", "-e", "-q", "-X", "isolation.level=read_committed")
                .output()
                .lines()
                .toList();
        values.forEach(value -> Contract.checkRecord(topic, value));
        return values.stream()
                .map(value -> Json.read(value.getBytes(UTF_8), JsonNode.class))
                .toList();
    }

    @Override
    public void close() {
        broker.close();
    }
}
