package io.podledger.ingest.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.model.Failure;
import io.podledger.model.event.Event;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Sampling;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;

/** Closes the books of a cluster whose ingester is gone for good. */
public final class Retirement {
    /** Each lets the ledger close one sweep's worth of objects: 400,000 a partition in all. */
    private static final int HEARTBEATS = 400_000 / Event.SWEEP_STEP;

    private Retirement() {}

    /** Takes the cluster over, and reports every kind as unwatched. Throws a Failure if it is still being published. */
    public static void retire(
            Map<String, Object> client, String prefix, String cluster, InstantSource clock, MeterRegistry meters)
            throws InterruptedException {
        try (var leases = new LeaseReader(client, prefix, cluster, Lease.FORGET);
                var producer = new EventProducer(client, prefix, new PublishMetrics(meters, cluster))) {
            leases.catchUp();
            Source last = leases.identity();
            if (last == null) {
                throw Failure.notFound("no ingester has published a cluster " + cluster);
            } else if (leases.wasRenewedAfter(clock.instant().minus(Event.MAX_SILENCE))) {
                throw Failure.badInput("cluster " + cluster + " is still being published: stop its ingester first");
            }
            Source source = last.sentBy(Lease.FORGET);
            long epoch =
                    leases.epochOf(producer.claim(new Event.EpochClaim(cluster, clock.instant(), source.ingester())));
            producer.leaseAndWait(
                    new Lease(cluster, epoch, source, true, leases.names().lastHeardAt(cluster)));
            // A time that moves no clock: the books close when the cluster was last heard from, not weeks later.
            var heartbeat = new Event.Heartbeat(cluster, epoch, Instant.EPOCH, source, Map.of(), null);
            IntStream.range(0, HEARTBEATS * source.partitions())
                    .forEach(i -> producer.send(i % source.partitions(), heartbeat));
            producer.flush();
            var poll = new Sampling.Poll(cluster, clock.instant(), Sampling.Mode.OFF, Sampling.State.RETIRED, 0);
            IntStream.range(0, HEARTBEATS * source.partitions())
                    .forEach(i -> producer.send(i % source.partitions(), poll));
            producer.flush();
        } catch (KafkaException e) {
            throw Failure.unavailable("cannot write to Kafka: " + Failure.rootMessage(e));
        }
    }
}
