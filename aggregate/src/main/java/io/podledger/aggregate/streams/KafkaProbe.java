package io.podledger.aggregate.streams;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;

/** Tells an outage of Kafka from an ingester's, which look the same in the books. It asks only while it is asked. */
final class KafkaProbe {
    private static final int TIMEOUT_MILLIS = 5000;

    private final Admin admin;
    private final String brokers;
    private final AtomicBoolean asking = new AtomicBoolean();
    private volatile long askedAtNanos = System.nanoTime();
    private volatile boolean reachable = true;

    KafkaProbe(Admin admin, String brokers) {
        this.admin = admin;
        this.brokers = brokers;
    }

    /** As of the last answer. It does not wait for the next. */
    Optional<String> trouble() {
        if (System.nanoTime() - askedAtNanos > TimeUnit.SECONDS.toNanos(2) && asking.compareAndSet(false, true)) {
            askedAtNanos = System.nanoTime();
            var unused = admin.describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS))
                    .clusterId()
                    .whenComplete((id, error) -> {
                        reachable = error == null;
                        asking.set(false);
                    });
        }
        return reachable
                ? Optional.empty()
                : Optional.of("Kafka at " + brokers + " does not answer; serve waits for it");
    }
}
