package io.podledger.e2e.faults;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Seed;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.e2e.support.UsesControlPlane;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A seeded run of faults under churn. docs/testing.md has the command for a long one. */
@UsesControlPlane
class FaultsIT {
    private static final int FAULTS = Integer.getInteger("faults", Fault.values().length);
    private static final long SEED = Seed.of("faults", 1);
    /** The outage's changes are kept, in a producer's buffer that holds this much. */
    private static final long FLAT_BYTES = 20 << 20;

    private enum Fault {
        EMPTY_STATE,
        KILL_BROKER,
        KILL_INGEST,
        KILL_SERVE,
        PAUSE_SERVE,
        PAUSE_INGEST,
        PAUSE_BROKER,
        PAUSE_API_SERVER,
        KILL_API_SERVER,
        EXPIRE_WATCHES,
        BROKER_DOWN_70_S,
        OLD_STATE,
        EXPIRE_OFFSETS,
        CLOCK_LEAP,
        NOT_FOUND,
        THROTTLE,
        RESTORE_API_SERVER,
        FULL_DISK_OF_SERVE
    }

    private final ControlPlane plane = ControlPlane.get();
    private final Random random = new Random(SEED);

    @Test
    void shouldKeepTrueBooksThroughFaults() throws Exception {
        try (var churn = new Churn(plane, SEED);
                var rig = new Rig(plane)) {
            rig.awaitHealthy();
            var witness = new Witness(rig, SEED);
            Map<Integer, Integer> reservations;
            try (witness;
                    var reserver = new Reserver(rig, SEED)) {
                for (Fault fault : schedule()) {
                    long began = System.nanoTime();
                    String note = strike(fault, rig, witness, churn);
                    rig.awaitHealthy();
                    witness.struck = "";
                    System.out.printf(
                            "%s%s: whole again after %d s%n",
                            fault, note, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began));
                }
                reservations = reserver.stop();
            }
            churn.stop();
            rig.awaitHealthy();
            List<Pod> pods = churn.pods();
            checkTotals(rig, pods);
            List<JsonNode> runs = TestKafka.values(rig.brokers(), "podledger.completions", "");
            System.out.printf("%d faults, %d runs, reservations %s%n", FAULTS, runs.size(), reservations);
            // A long run takes an hour, so one finding must not hide the next.
            assertAll(
                    () -> assertThat(rig.get(Rig.SERVES.get(0))
                                    .get("/v1/namespaces/" + Churn.BATCH)
                                    .at("/held/requests.storage")
                                    .asLong())
                            .isEqualTo(churn.claimedBytes()),
                    () -> checkCompletions(new Recount(rig.brokers()), runs, pods, churn.trees.running()),
                    () -> checkReport(
                            rig, runs.stream().filter(run -> !inBatch(run)).toList(), pods),
                    () -> assertThat(Product.run("verify --bootstrap-server " + rig.brokers())
                                    .output())
                            .startsWith("Verified")
                            .contains(" 0 not verifiable"),
                    () -> System.out.println(
                            "answers " + witness.check(TestKafka.values(rig.brokers(), "podledger.namespaces", ""))));
        }
    }

    /** Each once, and then shuffled. The first is a kill, so that even a short run has refusals to check. */
    private List<Fault> schedule() {
        var round = Stream.of(Fault.values())
                .filter(fault -> fault.name().matches(System.getProperty("only", ".*")))
                .collect(Collectors.toCollection(ArrayList::new));

        var all = new ArrayList<>(round);
        while (all.size() < FAULTS) {
            Collections.shuffle(round, random);
            all.addAll(round);
        }
        return all.subList(0, FAULTS);
    }

    /** Returns what it measured. */
    private String strike(Fault fault, Rig rig, Witness witness, Churn churn) throws Exception {
        String victim = fault.name().contains("BROKER")
                ? Rig.BROKER
                : fault.name().matches(".*_(SERVE|STATE)")
                        ? Rig.SERVES.get(random.nextInt(Rig.SERVES.size()))
                        : Rig.INGEST;
        Product process = rig.get(victim);
        witness.struck = victim;
        String note = "";
        switch (fault) {
            case KILL_SERVE, EMPTY_STATE -> {
                process.kill();
                long killed = System.nanoTime();
                String other = rig.url(Rig.SERVES.get((Rig.SERVES.indexOf(victim) + 1) % Rig.SERVES.size()));
                eventually(() -> assertThat(Product.send(HttpRequest.newBuilder(URI.create(other + "/v1/namespaces")))
                                .status())
                        .isEqualTo(200));
                note = " (answered after " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - killed) + " ms)";
                if (fault == Fault.EMPTY_STATE) {
                    rig.emptyStateOf(victim);
                }
                rig.start(victim);
            }
            case KILL_INGEST, KILL_BROKER -> {
                process.kill();
                last(random.nextInt(3));
                rig.start(victim);
            }
            case PAUSE_SERVE, PAUSE_INGEST, PAUSE_BROKER -> {
                process.signal("STOP");
                last(2 + random.nextInt(22));
                process.signal("CONT");
            }
            case PAUSE_API_SERVER -> {
                plane.signalApiServer("STOP");
                last(2 + random.nextInt(22));
                plane.signalApiServer("CONT");
            }
            case KILL_API_SERVER -> plane.restartApiServer();
            case EXPIRE_WATCHES -> {
                // The churn goes on unseen, and the new API server has no history of it: the watch gets 410 Gone.
                int expired = rig.gateway.expiredWatches.get();
                process.signal("STOP");
                last(1);
                plane.restartApiServer();
                process.signal("CONT");
                eventually(() -> assertThat(rig.gateway.expiredWatches).hasValueGreaterThan(expired));
            }
            case BROKER_DOWN_70_S -> note = outage(rig, churn);
            case OLD_STATE -> {
                process.stop();
                rig.ageStateOf(victim);
                last(5);
                rig.start(victim);
            }
            case EXPIRE_OFFSETS -> {
                witness.struck = Witness.ALL;
                rig.expireOffsets();
            }
            case CLOCK_LEAP -> {
                Files.createFile(rig.clockIsAhead);
                last(10);
                Files.delete(rig.clockIsAhead);
            }
            case FULL_DISK_OF_SERVE -> rig.fillDiskOf(victim);
            case RESTORE_API_SERVER -> churn.pausedFor(() -> restoreAnOlderBackup(rig));
            case NOT_FOUND, THROTTLE -> {
                rig.gateway.refuse(path -> fault == Fault.THROTTLE ? 429 : 404);
                last(2 + random.nextInt(30));
                rig.gateway.mend();
            }
        }
        return note;
    }

    /** The backup lacks a pod that the books have, which must then be announced as gone. */
    private void restoreAnOlderBackup(Rig rig) throws IOException {
        Path backup = plane.backUp();
        var pods = plane.client().pods().inNamespace(Churn.NAMESPACES.get(0));
        new Tenant(plane, Churn.NAMESPACES.get(0)).pod("lost", 4, "");
        // So many versions that the restored server does not pass them again before ingest is back.
        IntStream.range(0, 300)
                .forEach(i -> pods.withName("lost")
                        .patch(
                                PatchContext.of(PatchType.JSON_MERGE),
                                "{\"metadata\":{\"labels\":{\"n\":\"" + i + "\"}}}"));
        rig.awaitHealthy();
        plane.restore(backup);
        eventually(() -> assertThat(
                        rig.get(Rig.SERVES.get(0)).request("/v1/completions").body())
                .contains("\"lost\""));
    }

    private static String outage(Rig rig, Churn churn) throws InterruptedException {
        churn.heavy = true;
        last(3);
        long before = rig.get(Rig.INGEST).liveHeapBytes();
        rig.get(Rig.BROKER).kill();
        last(70);
        long after = rig.get(Rig.INGEST).liveHeapBytes();
        churn.heavy = false;
        rig.start(Rig.BROKER);
        assertThat(after).as("ingest's heap").isPositive().isLessThan(before + FLAT_BYTES);
        return " (ingest's heap " + (before >> 10) + " KiB, then " + (after >> 10) + " KiB)";
    }

    /** The length of a fault, and no wait for anything. */
    private static void last(int seconds) throws InterruptedException {
        TimeUnit.SECONDS.sleep(seconds);
    }

    private static void checkTotals(Rig rig, List<Pod> pods) {
        Map<String, Long> recount = pods.stream()
                .filter(FaultsIT::isLive)
                .collect(Collectors.groupingBy(
                        pod -> pod.getMetadata().getNamespace(),
                        Collectors.summingLong(pod -> pod.getSpec()
                                .getContainers()
                                .get(0)
                                .getResources()
                                .getRequests()
                                .get("cpu")
                                .getNumericalAmount()
                                .movePointRight(3)
                                .longValueExact())));
        for (String serve : Rig.SERVES) {
            eventually(() -> assertThat(rig.get(serve)
                            .get("/v1/namespaces")
                            .get("items")
                            .valueStream()
                            .collect(Collectors.toMap(
                                    item -> item.get("namespace").asText(),
                                    item -> item.at("/held/requests.millicpu").asLong())))
                    .isEqualTo(recount));
        }
    }

    private static void checkCompletions(
            Recount recount, List<JsonNode> runs, List<Pod> pods, Set<String> runningTrees) {
        Set<String> ended = recount.observed();
        ended.removeAll(runningTrees);
        pods.stream()
                .filter(FaultsIT::isLive)
                .forEach(pod -> ended.remove(pod.getMetadata().getUid()));
        assertThat(runs)
                .map(completion -> completion.get("uid").asText())
                .hasSizeGreaterThan(20)
                .containsExactlyInAnyOrderElementsOf(ended);
        assertThat(recount.jobsEndedBeforeTheBooks()).isPositive();
        assertAll(runs.stream().map(run -> () -> recount.check(run)));
    }

    /** A name whose pods have all ended has consumed what their completions say. */
    private static void checkReport(Rig rig, List<JsonNode> runs, List<Pod> pods) {
        Function<JsonNode, String> name =
                row -> row.get("namespace").asText() + "/" + row.get("name").asText();
        Function<JsonNode, BigDecimal> consumed = row ->
                new BigDecimal(row.at("/resourceSeconds/requests.millicpu").asText("0")).setScale(3);
        Map<String, BigDecimal> announced = runs.stream()
                .filter(run -> consumed.apply(run).signum() > 0)
                .collect(Collectors.toMap(name, consumed, BigDecimal::add));
        JsonNode report = rig.get(Rig.SERVES.get(0)).get("/v1/report?since=1d&groupBy=application");
        Map<String, BigDecimal> reported = report.get("items")
                .valueStream()
                .filter(row -> !inBatch(row))
                .collect(Collectors.toMap(name, consumed));
        Instant opened = Instant.parse(report.at("/coverage/0/since").asText());
        // What was held during the first sync is in a run's meter, and before the records begin.
        Stream.concat(
                        runs.stream()
                                .filter(run -> run.has("meteredSince")
                                        && Instant.parse(run.get("meteredSince").asText())
                                                .isBefore(opened))
                                .map(name),
                        pods.stream()
                                .filter(FaultsIT::isLive)
                                .map(pod -> pod.getMetadata().getNamespace() + "/"
                                        + pod.getMetadata().getName()))
                .forEach(other -> {
                    announced.remove(other);
                    reported.remove(other);
                });
        assertThat(reported).isNotEmpty().isEqualTo(announced);
    }

    private static boolean inBatch(JsonNode row) {
        return row.get("namespace").asText().equals(Churn.BATCH);
    }

    private static boolean isLive(Pod pod) {
        return pod.getStatus().getPhase().equals("Pending");
    }
}
