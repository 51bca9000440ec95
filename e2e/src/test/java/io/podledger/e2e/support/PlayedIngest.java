package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.ingest.EventWriter;
import io.podledger.ingest.MetricsSource;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Poller;
import io.podledger.ingest.Scope;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.kinds.metrics.PodUsage;
import io.podledger.kinds.reader.Messages;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Sampling;
import io.podledger.model.event.Source;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.NodeClasses;
import io.podledger.model.facts.PodFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Ingest's own mirror and writer on a clock that the test moves, so that days can pass at once. */
public final class PlayedIngest {
    private Instant now;
    private final Mirror mirror = new Mirror(this::now, Mirror.DEFAULT_CAPACITY, NodeClasses.USUAL_LABELS);
    private final Map<GroupKind, Scope> scopes = mirror.local();
    private final EventWriter writer;
    private final int partitions;
    private final BiConsumer<Integer, Event> sender;
    private final Event.Heartbeat farewell;
    private long events;
    private long bytes;

    /** Creates the topics, and opens the books of an empty cluster named c. */
    public PlayedIngest(Consumer<ProducerRecord<String, byte[]>> send, String prefix, int partitions) {
        this(send, prefix, partitions, "c", Instant.parse("2026-03-01T00:00:00Z"));
    }

    public PlayedIngest(
            Consumer<ProducerRecord<String, byte[]>> send,
            String prefix,
            int partitions,
            String cluster,
            Instant start) {
        this.now = start;
        this.partitions = partitions;
        TopicSetup.prepare(TestKafka.client(), prefix, partitions, null);
        var source = new Source(
                "test",
                Source.Origin.FILES,
                null,
                partitions,
                null,
                Source.DEFAULT_TEAM_LABEL,
                List.of(),
                List.of(),
                null,
                true);
        farewell = new Event.Heartbeat(cluster, 1, Instant.EPOCH, source.sentBy(Lease.FORGET), Map.of(), null);
        sender = (partition, event) -> {
            byte[] value = Json.write(event);
            events++;
            bytes += event.key().length() + value.length;
            send.accept(new ProducerRecord<>(prefix + "events", partition, event.key(), value));
        };
        writer = new EventWriter(cluster, 0, source, key -> Partitioner.partitionOf(key, partitions), sender::accept);
        mirror.resume();
        scopes.values().forEach(Scope::endList);
    }

    /** Sends on that producer. Once a send has failed, the next one throws. */
    public static Consumer<ProducerRecord<String, byte[]>> to(Producer<String, byte[]> producer) {
        var failure = new AtomicReference<Exception>();
        return record -> {
            assertThat(failure.get()).isNull();
            var unused = producer.send(record, (sent, error) -> failure.compareAndSet(null, error));
        };
    }

    /** The records of one poll, in which every pod uses a core and a GiB. */
    public List<Sampling> poll() {
        var records = new ArrayList<Sampling>();
        MetricsSource metrics = (namespace, each) -> {
            mirror.all(GroupKind.POD)
                    .forEach(pod -> each.accept(new PodUsage(
                            pod.meta().namespace(),
                            pod.meta().name(),
                            now,
                            15_000,
                            ((PodFacts) pod.facts())
                                    .spec().containers().stream()
                                            .map(container -> new PodUsage.OfContainer(
                                                    container.name(), 1_000_000_000L, 1L << 30))
                                            .toList())));
            return Sampling.State.LIVE;
        };
        new Poller("c", mirror, metrics, null, Sampling.Mode.ALL).poll(records::add);
        return records;
    }

    public Instant now() {
        return now;
    }

    public long events() {
        return events;
    }

    public long bytes() {
        return bytes;
    }

    public void put(KubeObject object) {
        scopes.get(object.kind()).put(object);
    }

    /** A manifest in JSON, with single quotes. */
    @com.google.errorprone.annotations.FormatMethod
    public void play(String manifest, Object... values) {
        JsonNode json = Json.read(manifest.formatted(values).replace('\'', '"').getBytes(UTF_8), JsonNode.class);
        put(Kinds.find(json).orElseThrow().read(json, "default", Messages.REDACTED));
    }

    /** As `podledger forget` does for a small cluster. */
    public void forget() {
        IntStream.range(0, 10 * partitions).forEach(i -> sender.accept(i % partitions, farewell));
    }

    /** Its watch fails, and so much time passes. */
    public void lose(GroupKind kind, Duration time) {
        scopes.get(kind).confirm(now);
        scopes.get(kind).fail(KindStatus.Reason.UNREACHABLE);
        for (Instant end = now.plus(time); now.isBefore(end); ) {
            now = now.plusSeconds(1);
            mirror.keepQueuing();
        }
        mirror.drain().forEach(writer::write);
    }

    public void regain(GroupKind kind) {
        scopes.get(kind).confirm(now);
        pass(Event.HEARTBEAT_INTERVAL);
    }

    public void remove(KubeObject object) {
        scopes.get(object.kind()).remove(object);
    }

    public void removeAsLastSeen(GroupKind kind, String namespace, String name) {
        remove(mirror.in(namespace).find(kind, name));
    }

    /** What is put meanwhile takes the place of all there was, and is sent as a list. */
    public void list(Runnable putAll) {
        scopes.values().forEach(Scope::beginList);
        putAll.run();
        scopes.values().forEach(Scope::endList);
        pass(Duration.ofMillis(1));
    }

    /** Moves the clock, and sends all that has happened, with any heartbeat or snapshot that is due. */
    public void pass(Duration time) {
        now = now.plus(time);
        scopes.get(GroupKind.POD).confirm(now);
        mirror.drain().forEach(writer::write);
    }

    /** After a pause long enough to have brought a heartbeat. */
    public void awaitCaughtUp(Product serve) {
        await().atMost(Duration.ofMinutes(10))
                .untilAsserted(() -> assertThat(serve.get("/v1/status")
                                .at("/clusters/0/partitions")
                                .findValuesAsText("asOf"))
                        .hasSize(partitions)
                        .containsOnly(now.toString()));
    }
}
