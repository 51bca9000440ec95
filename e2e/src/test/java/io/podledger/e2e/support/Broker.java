package io.podledger.e2e.support;

import io.podledger.cli.process.DataDir;
import io.podledger.kafka.broker.HangingTransactions;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A real broker in a process of its own, so that it can be killed. It keeps its port in its directory. */
public final class Broker {
    private Broker() {}

    /** Each setting is {@code NAME=VALUE}. */
    public static Product start(Path directory, String... settings) {
        return Product.launch(Broker.class, directory, settings).awaitReady();
    }

    public static void main(String[] arguments) throws InterruptedException {
        var broker = DataDir.open(Path.of(arguments[0])).startBroker(config -> {
            // With Kafka's own default, so that a failover takes as long as it would there.
            config.remove("transaction.abort.timed.out.transaction.cleanup.interval.ms");
            Stream.of(arguments)
                    .skip(1)
                    .map(setting -> setting.split("=", 2))
                    .forEach(pair -> config.put(pair[0], pair[1]));
        });
        var unused = new HangingTransactions(broker, Throwable::printStackTrace);
        System.out.println("\nKafka  " + broker.address());
        Thread.currentThread().join();
    }
}
