package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.KafkaNeeds;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.Lease;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes archives into the log of an empty installation, from which {@code serve} then computes all the rest. */
public final class Import {
    public record Result(long records, long alreadyThere, String clusters) {}

    private final EventLog archives;
    private final Tail.Opener tails;

    /** For each partition, how many records the topic has, and how many the archives. */
    private final List<Long> present;

    private final long[] counts;

    private final Map<String, Event.Marker> lastMarkers = new TreeMap<>();

    private Import(EventLog archives, Tail.Opener tails, List<Long> present) {
        this.archives = archives;
        this.tails = tails;
        this.present = present;
        this.counts = new long[archives.partitions()];
    }

    /** Nothing is written unless every archive is sound. An import that was interrupted goes on where it stopped. */
    public static Result run(EventLog archives, Tail.Opener tails) {
        if (archives instanceof Archive one
                && (one.scope().isPresent() || (one.link() != null && one.link().number() > 1))) {
            throw Failure.badInput(
                    "that archive is only a part of a log: give the whole directory with --archive-dir, or a whole export");
        }
        try (Tail tail = tails.open(Topic.EVENTS)) {
            List<Long> present = tail.ends();
            var job = new Import(archives, tails, present);
            job.check(tail.at(present.stream().map(end -> end - 1).toList()));
            return job.write();
        } catch (KafkaException e) {
            throw Failure.unavailable(
                    "the import broke off, and goes on if it is run again: " + Failure.rootMessage(e));
        }
    }

    private void check(Map<Integer, Tail.Entry> lastPresent) {
        var agree = new HashSet<Integer>();
        archives.read(
                entry -> {
                    if (++counts[entry.partition()] == present.get(entry.partition())
                            && entry.saysTheSameAs(lastPresent.get(entry.partition()))) {
                        agree.add(entry.partition());
                    }
                    if (entry.partition() == 0
                            && EventHead.of(entry)
                                    .filter(head -> head.type().equals("heartbeat"))
                                    .isPresent()) {
                        noteMarker(entry);
                    }
                },
                partition -> true);
        boolean untouched = present.stream().allMatch(end -> end == 0);
        boolean whole = IntStream.range(0, counts.length).allMatch(i -> present.get(i) == counts[i]);
        boolean begun = IntStream.range(0, counts.length).allMatch(i -> present.get(i) == 0 || agree.contains(i));
        if (!begun || hasLeases() || ((untouched || whole) && hasRecords(Topic.HEARTBEATS))) {
            throw Failure.badInput(
                    "the topics " + tails.prefix()
                            + "* are in use, and an import needs empty ones: delete them all, or take another --topic-prefix or --data-dir");
        }
    }

    private boolean hasLeases() {
        var keys = new HashSet<String>();
        try (Tail tail = tails.open(Topic.INGESTERS)) {
            tail.readUntil(tail.ends(), partition -> true, entry -> keys.add(entry.keyText()));
        }
        return keys.stream().anyMatch(Names::isValid);
    }

    private boolean hasRecords(Topic topic) {
        return tails.highWatermarks(topic).stream().anyMatch(end -> end > 0);
    }

    /** A name is the first cluster's that had it. */
    private void noteMarker(Tail.Entry entry) {
        try {
            var marker = (Event.Marker) EventCodec.decode(entry.value());
            lastMarkers.merge(
                    marker.cluster(),
                    marker,
                    (earlier, later) ->
                            later.source().conflictsWith(earlier.source()) || later.epoch() < earlier.epoch()
                                    ? earlier
                                    : later);
        } catch (ProblemException e) {
            // The ledger rejects it too.
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the failure.
    private Result write() {
        var config = new HashMap<>(tails.client());
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, KafkaNeeds.MAX_ENTRY_BYTES);
        var failure = new AtomicReference<Exception>();
        Runnable requireNoFailure = () -> {
            if (failure.get() != null) {
                throw new KafkaException(failure.get());
            }
        };
        long[] passed = new long[counts.length];
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            Consumer<ProducerRecord<byte[], byte[]>> send = record -> {
                requireNoFailure.run();
                producer.send(record, (sent, error) -> failure.compareAndSet(null, error));
            };
            archives.read(
                    entry -> {
                        if (passed[entry.partition()]++ >= present.get(entry.partition())) {
                            send.accept(new ProducerRecord<>(
                                    Topic.EVENTS.named(tails.prefix()), entry.partition(), entry.key(), entry.value()));
                        }
                    },
                    partition -> true);
            producer.flush();
            // Last, so that they mark the import as done. They keep each name its cluster's, and let its ingester take
            // over at once.
            lastMarkers.forEach((cluster, marker) -> send.accept(new ProducerRecord<>(
                    Topic.INGESTERS.named(tails.prefix()),
                    0,
                    cluster.getBytes(UTF_8),
                    Json.write(new Lease(cluster, marker.epoch(), marker.source(), true, marker.observedAt())))));
        }
        requireNoFailure.run();
        return new Result(
                LongStream.of(counts).sum(),
                present.stream().mapToLong(Long::longValue).sum(),
                String.join(",", lastMarkers.keySet()));
    }
}
