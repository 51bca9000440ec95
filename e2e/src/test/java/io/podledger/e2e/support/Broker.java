package io.podledger.e2e.support;

import io.podledger.cli.service.DataDir;
import io.podledger.cli.service.EmbeddedBroker;
import io.podledger.cli.service.HangingTransactions;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A real broker in a process of its own, so that it can be killed. It keeps its port in its directory. */
public final class Broker {
    private Broker() {}

    public static Product start(Path directory) {
        return Product.launch(Product.java(Stream.of(
                        "-cp",
                        Product.JAR + File.pathSeparator + "target/test-classes",
                        Broker.class.getName(),
                        directory.toString())))
                .awaitReady();
    }

    public static void main(String[] arguments) throws InterruptedException {
        // With Kafka's own default, so that a failover takes as long as it would there.
        var broker = new EmbeddedBroker(
                DataDir.open(Path.of(arguments[0])),
                config -> config.remove("transaction.abort.timed.out.transaction.cleanup.interval.ms"));
        var unused = new HangingTransactions(broker, Throwable::printStackTrace);
        System.out.println("\nKafka  " + broker.address());
        Thread.currentThread().join();
    }
}
