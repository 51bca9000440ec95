package io.podledger.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.metrics.PodUsage;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.NodeClasses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PollerTest {
    private static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");

    private final Mirror mirror = new Mirror(() -> NOW, 10, NodeClasses.USUAL_LABELS);
    private final Map<GroupKind, Scope> scopes = mirror.local();
    private final List<PodUsage> reported = new ArrayList<>();
    private final List<String> asked = new ArrayList<>();
    private Runnable whileAsking = () -> {};

    @BeforeEach
    void list() {
        scopes.values().forEach(Scope::endList);
    }

    @Test
    void shouldCollectForATargetWhileItHasAnAutoscalerAndOnceForTwo() {
        pod("web-1", "web", NOW);
        pod("db-1", "db", NOW);
        assertThat(sampled(Sampling.Mode.AUTOSCALED)).isEmpty();
        assertThat(asked).isEmpty();
        for (int round = 0; round < 2; round++) {
            Stream.of("a", "b").forEach(name -> scopes.get(GroupKind.HPA).put(hpa(name)));
            assertThat(sampled(Sampling.Mode.AUTOSCALED)).containsExactly("web-1");
            Stream.of("a", "b").forEach(name -> scopes.get(GroupKind.HPA).remove(hpa(name)));
            assertThat(sampled(Sampling.Mode.AUTOSCALED)).isEmpty();
        }
        assertThat(sampled(Sampling.Mode.OFF)).isEmpty();
        assertThat(asked).containsExactly("ns", "ns");
        assertThat(sampled(Sampling.Mode.ALL)).containsExactly("web-1", "db-1");
    }

    @Test
    void shouldPassOverSamplesThatCannotBeOfThePodAsItIs() {
        pod("good", "web", NOW.minusSeconds(59));
        pod("of-the-last-of-its-name", "web", NOW.minusSeconds(61));
        pod("from-the-future", "web", NOW.plusSeconds(9999));
        reported.add(usage("unknown", NOW));
        assertThat(sampled(Sampling.Mode.ALL)).containsExactly("good");
    }

    @Test
    void shouldSplitALargeWorkloadAndSayHowManyPodsMakeItWhole() {
        IntStream.range(0, 1200).forEach(i -> pod("p" + i, i == 0 ? "db" : "web", NOW));
        assertThat(batches(Sampling.Mode.ALL))
                .extracting(batch -> batch.pods().size(), Sampling.Batch::workloadPods, Sampling.Batch::namespacePods)
                .containsExactly(
                        tuple(1, 1, 1200), tuple(500, 1199, 1200), tuple(500, 1199, 1200), tuple(199, 1199, 1200));
    }

    @Test
    void shouldSendNothingIfPodsWereListedMeanwhile() {
        pod("a", "web", NOW);
        whileAsking = () -> {
            scopes.get(GroupKind.POD).beginList();
            scopes.get(GroupKind.POD).endList();
        };
        assertThat(poll(Sampling.Mode.ALL)).isEmpty();
    }

    private List<String> sampled(Sampling.Mode mode) {
        return batches(mode).stream()
                .flatMap(batch -> batch.pods().stream())
                .map(PodSample::name)
                .toList();
    }

    private List<Sampling.Batch> batches(Sampling.Mode mode) {
        List<Sampling> records = poll(mode);
        assertThat(records).last().isInstanceOf(Sampling.Poll.class);
        return records.subList(0, records.size() - 1).stream()
                .map(Sampling.Batch.class::cast)
                .toList();
    }

    private List<Sampling> poll(Sampling.Mode mode) {
        var records = new ArrayList<Sampling>();
        new Poller(
                        "c",
                        mirror,
                        (namespace, each) -> {
                            asked.add(namespace);
                            reported.forEach(each);
                            whileAsking.run();
                            return Sampling.State.LIVE;
                        },
                        null,
                        mode)
                .poll(records::add);
        return records;
    }

    private void pod(String name, String owner, Instant sampledAt) {
        scopes.get(GroupKind.POD).put(read(GroupKind.POD, """
                {"metadata":{"name":"%s","creationTimestamp":"%s","ownerReferences":[{"apiVersion":"v1","kind":"ReplicationController","name":"%s","controller":true}]},
                 "spec":{"containers":[{"name":"c"}]}}""".formatted(name, NOW.minusSeconds(60), owner)));
        reported.add(usage(name, sampledAt));
    }

    private static PodUsage usage(String pod, Instant time) {
        return new PodUsage("ns", pod, time, 15_000, List.of(new PodUsage.OfContainer("c", 1L, 1L)));
    }

    private static KubeObject hpa(String name) {
        return read(
                GroupKind.HPA,
                "{\"metadata\":{\"name\":\"" + name
                        + "\"},\"spec\":{\"maxReplicas\":2,\"scaleTargetRef\":{\"kind\":\"ReplicationController\",\"name\":\"web\"}}}");
    }

    private static KubeObject read(GroupKind kind, String json) {
        return Kinds.get(kind).read(Json.read(json.getBytes(UTF_8), JsonNode.class), "ns");
    }

    @Test
    void shouldPassOnTheCheckpointsOfVpasOnce() {
        var own = new Mirror(() -> NOW, 10, NodeClasses.USUAL_LABELS);
        Map<GroupKind, Scope> all = own.local();
        all.values().forEach(Scope::endList);
        all.get(GroupKind.VPA)
                .put(Kinds.get(GroupKind.VPA)
                        .read(
                                Json.tree(Map.of(
                                        "metadata",
                                        Map.of("name", "v"),
                                        "spec",
                                        Map.of("targetRef", Map.of("kind", "Deployment", "name", "web")))),
                                "ns"));
        var poller = new Poller(
                "c",
                own,
                new MetricsSource() {
                    @Override
                    public Sampling.State read(String namespace, Consumer<PodUsage> each) {
                        return Sampling.State.LIVE;
                    }

                    @Override
                    public Sampling.State readCheckpoints(String namespace, Consumer<JsonNode> each) {
                        Stream.of("v", "gone")
                                .forEach(vpa -> each.accept(Json.tree(Map.of(
                                        "metadata",
                                        Map.of("namespace", "ns"),
                                        "spec",
                                        Map.of("vpaObjectName", vpa, "containerName", "main"),
                                        "status",
                                        Map.of("version", "v3", "totalSamplesCount", 7)))));
                        return Sampling.State.LIVE;
                    }
                },
                null,
                Sampling.Mode.ALL);
        var seeds = new ArrayList<Sampling>();

        poller.poll(seeds::add);
        poller.poll(seeds::add);

        assertThat(seeds)
                .filteredOn(Sampling.Seed.class::isInstance)
                .map(Sampling.Seed.class::cast)
                .extracting(
                        seed -> seed.workload().name(),
                        Sampling.Seed::container,
                        seed -> seed.checkpoint().get("totalSamplesCount").asLong())
                .containsExactly(tuple("web", "main", 7L));
    }
}
