package io.podledger.aggregate.runs;

import static io.podledger.aggregate.Batch.RAY_CLUSTER;
import static io.podledger.aggregate.Batch.RAY_JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindStatus;
import io.podledger.model.span.Span;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** One pod's name in constant use, and a row of Ray jobs, seen by watches that each lag, fail and resume on their own. */
class BacklogPropertiesTest {
    private static final class Watch {
        final Deque<Runnable> backlog = new ArrayDeque<>();
        Instant heldSince = Bench.START;
        Instant heldUntil = Bench.START;
        boolean stale;
    }

    private final Map<GroupKind, Watch> watches = new LinkedHashMap<>();
    private final Map<String, Kube> cluster = new LinkedHashMap<>();
    private final Map<String, Instant> created = new HashMap<>();
    private Bench bench;
    private Random random;

    @Property(seed = "20261231", tries = 25)
    void shouldAnnounceEachSecondOnceHoweverTheCommitsFall(@ForAll long seed) {
        play(seed);

        List<JsonNode> runs = bench.records(Topic.COMPLETIONS);
        assertThat(inOneCommit()).isEqualTo(runs);
        List<JsonNode> metered = runs.stream()
                .filter(run -> run.get("kind").asText().equals("Pod") && run.has("meteredSince"))
                .toList();
        assertThat(metered)
                .allSatisfy(
                        run -> assertThat(Instant.parse(run.get("meteredSince").asText()))
                                .isAfterOrEqualTo(created.get(run.get("uid").asText())));
        assertThat(metered.stream()
                        .map(run -> new BigDecimal(
                                run.get("resourceSeconds").path(Amount.CPU).asText("0")))
                        .reduce(BigDecimal.ZERO, BigDecimal::add))
                .isEqualByComparingTo(new BigDecimal(
                        new SpanSums(bench)
                                .milliseconds(SpanSums.By.APPLICATION, Span.Type::holds)
                                .getOrDefault("p", Amount.NONE)
                                .get(Amount.CPU),
                        3));
    }

    @Property(seed = "20270102", tries = 15)
    void shouldGiveEachPodToItsJobIfTheirTreeWasEverSeen(@ForAll long seed) {
        play(seed);

        Set<String> seen = bench.log.stream()
                .map(entry -> Json.read(entry.value(), JsonNode.class)
                        .at("/object/meta/uid")
                        .asText())
                .collect(Collectors.toSet());
        assertThat(new SpanSums(bench).spans())
                .filteredOn(span -> span.type().holds()
                        && seen.containsAll(List.of(
                                span.application().name(), span.application().name() + "-cluster")))
                .isNotEmpty()
                .allSatisfy(span -> assertThat(span.lineage())
                        .map(owner -> owner.application().kind())
                        .containsExactly("RayCluster", "RayJob"));
    }

    private void play(long seed) {
        random = new Random(seed);
        bench = new Bench().start(Kube.namespace("ns"));
        cluster.clear();
        created.clear();
        List.of(GroupKind.POD, RAY_JOB.read().kind(), RAY_CLUSTER.read().kind())
                .forEach(kind -> watches.put(kind, new Watch()));
        var pods = new ArrayDeque<Runnable>();
        var jobs = new ArrayDeque<Runnable>();
        for (int step = 0; step < 300 || !pods.isEmpty(); step++) {
            bench.now = bench.now.plusMillis(1 + random.nextInt(1500));
            advance(pods, () -> lifeOfAPod("pod-" + created.size()));
            advance(jobs, () -> lifeOfAJob("job-" + created.size()));
            watches.forEach(this::follow);
            if (step % 6 == 0) {
                bench.beat();
            }
            if (random.nextInt(200) == 0) {
                restartIngest();
            }
        }
        watches.forEach(this::resume);
        bench.live(30);
    }

    private void advance(Deque<Runnable> changes, Supplier<List<Runnable>> next) {
        if (random.nextInt(4) == 0) {
            if (changes.isEmpty()) {
                changes.addAll(next.get());
            }
            changes.remove().run();
        }
    }

    private List<Runnable> lifeOfAPod(String uid) {
        Kube pod = Kube.pod("p", 1 + random.nextInt(4)).uid(uid);
        return random.nextBoolean()
                ? List.of(() -> create(pod), () -> delete(uid))
                : List.of(() -> create(pod), () -> update(cluster.get(uid).phase("Failed")), () -> delete(uid));
    }

    private List<Runnable> lifeOfAJob(String name) {
        Kube job = RAY_JOB.named(name).uid(name);
        Kube child = RAY_CLUSTER.named(name).uid(name + "-cluster").under(job);
        return List.of(
                () -> create(job),
                () -> create(child),
                () -> create(Kube.pod(name + "-head", 2).uid(name + "-head").under(child)),
                () -> update(cluster.get(name).set("/status", "{jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}")),
                () -> delete(name + "-head"),
                () -> delete(name + "-cluster"),
                () -> delete(name));
    }

    private void create(Kube object) {
        created.put(object.read().meta().uid(), Bench.START.plusSeconds(second()));
        update(object.created(second()));
    }

    private void update(Kube object) {
        cluster.put(object.read().meta().uid(), object);
        watches.get(object.read().kind()).backlog.add(() -> bench.put(object));
    }

    private void delete(String uid) {
        if (cluster.get(uid).read().kind().equals(GroupKind.POD)) {
            update(cluster.get(uid)
                    .text("/metadata/deletionTimestamp", Bench.START.plusSeconds(second()))
                    .set("/metadata/deletionGracePeriodSeconds", 0));
        }
        Kube gone = cluster.remove(uid);
        watches.get(gone.read().kind()).backlog.add(() -> bench.delete(gone));
    }

    private int second() {
        return (int) Duration.between(Bench.START, bench.now).toSeconds();
    }

    /** A watch is stale since it was last confirmed, which may be before changes that it went on to deliver. */
    private void follow(GroupKind kind, Watch watch) {
        if (!bench.now.isBefore(watch.heldUntil)) {
            resume(kind, watch);
            if (random.nextInt(80) == 0) {
                watch.heldSince = bench.now.minusSeconds(Math.min(second(), random.nextInt(10)));
                watch.heldUntil = bench.now.plusSeconds(random.nextInt(40));
            }
        } else if (!watch.stale && (random.nextInt(20) == 0 || bench.now.isAfter(watch.heldSince.plusSeconds(20)))) {
            watch.stale = true;
            bench.report(kind, KindStatus.stale(KindStatus.Reason.SILENT, watch.heldSince));
        }
    }

    private void resume(GroupKind kind, Watch watch) {
        if (watch.stale) {
            deliver(watch, random.nextInt(watch.backlog.size() + 1));
            watch.stale = false;
            bench.report(kind, KindStatus.LIVE);
        }
        deliver(watch, watch.backlog.size());
    }

    private static void deliver(Watch watch, int changes) {
        for (int i = 0; i < changes; i++) {
            watch.backlog.remove().run();
        }
    }

    private void restartIngest() {
        watches.keySet().forEach(kind -> bench.kinds.put(kind, KindStatus.LIVE));
        watches.replaceAll((kind, watch) -> new Watch());
        var objects = new ArrayList<>(cluster.values());
        objects.add(Kube.namespace("ns"));
        bench.start(objects.toArray(Kube[]::new));
    }

    private List<JsonNode> inOneCommit() {
        var runs = new ArrayList<JsonNode>();
        var engine = new Engine(new MemoryStore(), Shard.ONLY, LedgerConfig.DEFAULT, (topic, key, value) -> {
            if (topic == Topic.COMPLETIONS) {
                runs.add(Json.tree(value));
            }
        });
        bench.log.forEach(entry -> engine.apply(entry.key(), entry.value(), entry.offset()));
        engine.commit();
        return runs;
    }
}
