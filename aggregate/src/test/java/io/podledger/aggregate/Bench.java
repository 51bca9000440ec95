package io.podledger.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podledger.aggregate.advice.SampleAggregator;
import io.podledger.aggregate.advice.StoredObjects;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.kafka.Tail;
import io.podledger.kinds.autoscaler.Workloads;
import io.podledger.kinds.metrics.PodMetricsReader;
import io.podledger.kinds.metrics.PodSamples;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.event.Source;
import io.podledger.model.event.SpentBudget;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays the part of ingest for one partition, and keeps what the ledger publishes. */
public class Bench {
    public static final String CLUSTER = "c";
    public static final NamespaceKey NS = new NamespaceKey(CLUSTER, "ns");
    public static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    /** A null value is a tombstone. */
    public record Published(Topic topic, String key, JsonNode value) {}

    public final List<Published> published = new ArrayList<>();
    public final Map<GroupKind, KindStatus> kinds = new TreeMap<>();
    public final List<Tail.Entry> log = new ArrayList<>();
    public Instant now = START;
    public long epoch;
    public List<SpentBudget> spent = List.of();
    public Source source =
            new Source("a", Source.Origin.KUBERNETES, "uid-1", 1, null, "team", List.of(), List.of(), null, true);

    private final MemoryStore memory = new MemoryStore();
    private final Store sampled = new MemoryStore();
    private final Shard shard;
    private Engine engine;
    private SampleAggregator samples;
    private long offset;
    private long syncs;

    public Bench() {
        this(Shard.ONLY);
    }

    public Bench(Shard shard) {
        this.shard = shard;
        open();
        Kinds.ALL.forEach(kind -> kinds.put(kind.groupKind(), KindStatus.LIVE));
    }

    public Map<String, MemoryStore.Entry> copyOfStore() {
        return new HashMap<>(memory.entries());
    }

    public Map<String, Object> storedValues() {
        var values = new HashMap<String, Object>();
        memory.entries().forEach((key, entry) -> values.put(key, Codec.decode(entry.bytes(), entry.type())));
        return values;
    }

    /** With those entries put in its store meanwhile. A null one is removed. */
    public Bench restartWith(Map<String, MemoryStore.Entry> entries) {
        entries.forEach((key, entry) -> {
            if (entry == null) {
                memory.delete(Key.untyped(key));
            } else {
                memory.putEncoded(new Key<>(key, entry.type()), entry.bytes());
            }
        });
        open();
        return this;
    }

    public Bench goOnAt(long next) {
        offset = next;
        return this;
    }

    private void open() {
        Outputs outputs = (topic, key, value) ->
                published.add(new Published(topic, key, value == null ? null : Json.tree(value)));
        engine = new Engine(memory, shard, LedgerConfig.DEFAULT, outputs);
        samples = new SampleAggregator(sampled, engine.store(), shard, outputs);
    }

    public StoreReader store() {
        return memory;
    }

    public void sendRaw(byte[] key, byte[] value) {
        log.add(new Tail.Entry(0, offset, key, value));
        if (!engine.hasApplied(value, offset)) {
            engine.apply(key, value, offset).ifPresent(samples::observe);
        }
        offset++;
        engine.commit();
    }

    public void sendSampling(byte[] value) {
        samples.apply(EventCodec.decodeSampling(value));
    }

    /** One poll, in which the pods' containers use what {@link Kube#using} says. Each pod is a batch of its own. */
    public Bench poll(Kube... pods) {
        Function<Kube, AppRef> workload = pod ->
                Workloads.of(pod.read().meta(), ((PodFacts) pod.read().facts()).spec(), new StoredObjects(store(), NS));
        Map<AppRef, Long> counts = Stream.of(pods).collect(Collectors.groupingBy(workload, Collectors.counting()));
        for (Kube pod : pods) {
            ObjectNode metrics = pod.json().deepCopy();
            metrics.putIfAbsent("timestamp", TextNode.valueOf(now.toString()));
            PodSample sample =
                    PodSamples.of(pod.read().meta(), (PodFacts) pod.read().facts(), PodMetricsReader.read(metrics));
            sendSampling(Json.write(new Sampling.Batch(
                    CLUSTER,
                    NS.namespace(),
                    now,
                    workload.apply(pod),
                    counts.get(workload.apply(pod)).intValue(),
                    pods.length,
                    List.of(sample))));
        }
        return polled(Sampling.State.LIVE);
    }

    public Bench polled(Sampling.State state) {
        sendSampling(Json.write(new Sampling.Poll(CLUSTER, now, Sampling.Mode.ALL, state, 0)));
        return this;
    }

    public StoreReader samples() {
        return sampled;
    }

    public Bench send(Event event) {
        sendRaw(event.key().getBytes(UTF_8), Json.write(event));
        return this;
    }

    /** A new ingester starts, and lists these objects. */
    public Bench start(Kube... objects) {
        epoch++;
        var syncing = new TreeMap<>(kinds);
        syncing.replaceAll((kind, status) ->
                status.equals(KindStatus.LIVE) ? KindStatus.stale(KindStatus.Reason.SYNCING, null) : status);
        send(new Event.Heartbeat(CLUSTER, epoch, now, source, syncing, null));
        Kinds.ALL.stream()
                .map(KindSpec::groupKind)
                .filter(kind -> KindStatus.LIVE.equals(kinds.get(kind)))
                .forEach(kind -> list(kind, 0, objects));
        return beat();
    }

    /** Lists those objects that are of the kind. The closing marker counts {@code lost} more than were sent. */
    public Bench list(GroupKind kind, int lost, Kube... objects) {
        List<KubeObject> listed = Arrays.stream(objects)
                .map(Kube::read)
                .filter(object -> object.kind().equals(kind))
                .toList();
        send(new Event.SyncStart(CLUSTER, epoch, now, source, kind, ++syncs, source.namespaces()));
        listed.forEach(object -> send(new Event.Seen(CLUSTER, epoch, now, Event.Action.LIST, object)));
        return send(new Event.SyncEnd(CLUSTER, epoch, now, source, kind, syncs, (long) listed.size() + lost));
    }

    public Bench beat() {
        return send(new Event.Heartbeat(CLUSTER, epoch, now, source, kinds, null));
    }

    public Bench report(GroupKind kind, KindStatus status) {
        kinds.put(kind, status);
        return beat();
    }

    public Bench put(Kube... objects) {
        Arrays.stream(objects)
                .forEach(object -> send(new Event.Seen(CLUSTER, epoch, now, Event.Action.UPDATE, object.read())));
        return this;
    }

    public Bench delete(Kube... objects) {
        for (Kube object : objects) {
            Meta meta = object.read().meta();
            send(new Event.Deleted(
                    CLUSTER, epoch, now, object.read().kind(), meta.namespace(), meta.name(), meta.uid()));
        }
        return this;
    }

    /** Moves the clock, with no event. */
    public Bench after(long seconds) {
        now = now.plusSeconds(seconds);
        return this;
    }

    /** Moves the clock with heartbeats, so that no time is blind. */
    public Bench live(long seconds) {
        for (long left = seconds; left > 0; left -= 20) {
            after(Math.min(left, 20)).beat();
        }
        return this;
    }

    public QueryRouter router() {
        return new QueryRouter(Partitions.of(store(), samples()), () -> now);
    }

    public List<JsonNode> records(Topic topic) {
        return published.stream()
                .filter(record -> record.topic == topic)
                .map(Published::value)
                .toList();
    }

    /** A compacted topic, as a consumer would hold it. */
    public Map<String, JsonNode> table(Topic topic) {
        var table = new TreeMap<String, JsonNode>();
        published.stream()
                .filter(record -> record.topic == topic)
                .forEach(record -> table.compute(record.key, (key, old) -> record.value));
        return table;
    }

    /** From the topic, having checked that a query agrees. */
    public JsonNode namespace() {
        JsonNode record = table(Topic.NAMESPACES).get(NS.toString());
        assertThat(Json.tree(new UsageQueries(router()).namespace(NS).value().value()))
                .isEqualTo(record);
        return record;
    }

    public JsonNode application(Kube object) {
        KubeObject read = object.read();
        return table(Topic.APPLICATIONS)
                .get(NS.keyOf(AppRef.of(read.kind(), read.meta().name())));
    }

    public List<JsonNode> completionsOf(Kube object) {
        return records(Topic.COMPLETIONS).stream()
                .filter(run -> run.get("uid").equals(object.json().at("/metadata/uid")))
                .toList();
    }

    public long millicpu(String figure) {
        return namespace().path(figure).path(Amount.CPU).asLong();
    }

    public List<String> outcomes() {
        return records(Topic.COMPLETIONS).stream()
                .map(completion -> completion.get("outcome").asText())
                .toList();
    }

    public StatusQueries.ClusterStatus status() {
        return new StatusQueries(router()).status().clusters().get(0);
    }

    public List<String> problems() {
        return new StatusQueries(router()).status().problems();
    }

    /** Asks for room for two minutes, and returns what became of that. */
    public Decision reserve(Kube... manifests) {
        return decide(new Event.Reserve(
                CLUSTER,
                now,
                NS.namespace(),
                "request-" + offset,
                "tester",
                120,
                Stream.of(manifests).map(Kube::read).toList(),
                spent));
    }

    public Decision decide(Event.Request request) {
        send(request);
        return store().get(StoreKeys.decision(NS, request.id()));
    }

    /** Of what was held, by name. */
    public Map<String, Long> coreSeconds(SpanSums.By by) {
        return new SpanSums(this).held(by);
    }
}
