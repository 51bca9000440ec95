package io.podledger.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Tenant;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Creates, ends and deletes ownerless pods, each of which is a run, and trees and claims, for as long as it is open. */
final class Churn implements AutoCloseable {
    static final List<String> NAMESPACES =
            IntStream.range(0, 6).mapToObj(i -> "faults-" + i).toList();

    /** It has the trees, the claims and the reservations. The others have the ownerless pods. */
    static final String BATCH = NAMESPACES.get(5);

    private static final String ANCHOR = "anchor";

    private final KubernetesClient cluster;
    private final Random random;
    final TreeChurn trees;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> loop;

    /** While set, each step also makes some 20 KB of facts, so that the backlog is a large one. */
    volatile boolean heavy;

    Churn(ControlPlane plane, long seed) {
        cluster = plane.client();
        random = new Random(seed);
        for (String namespace : NAMESPACES) {
            // It is never removed, so no total is ever truly zero.
            plane.namespace(namespace).pod(ANCHOR, "1m", "");
        }
        new Tenant(plane, BATCH)
                .apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.%s: %d}}}"
                        .formatted(Reserver.KEY, Reserver.ROOM));
        trees = new TreeChurn(plane, random);
        loop = thread.scheduleWithFixedDelay(this::step, 0, 100, TimeUnit.MILLISECONDS);
    }

    interface Work {
        void run() throws IOException;
    }

    synchronized void pausedFor(Work work) throws IOException {
        work.run();
    }

    private synchronized void step() {
        try {
            switch (random.nextInt(8)) {
                case 0 -> changeAClaim();
                case 1, 2 -> trees.step();
                default -> changeAPod();
            }
        } catch (KubernetesClientException e) {
            // The API server is one of the things that are killed. A request that it finds wrong is this test's
            // mistake.
            assertThat(e.getCode()).as(e.getMessage()).isNotIn(400, 422);
        }
    }

    private void changeAPod() {
        var pods = cluster.pods().inNamespace(NAMESPACES.get(random.nextInt(NAMESPACES.indexOf(BATCH))));
        String name = "p" + random.nextInt(12);
        Pod pod = pods.withName(name).get();
        if (pod == null) {
            pods.resource(new PodBuilder()
                            .withNewMetadata()
                            .withName(name)
                            .endMetadata()
                            .withNewSpec()
                            .addNewContainer()
                            .withName("c")
                            .withImage("i")
                            .withNewResources()
                            .addToRequests(
                                    "cpu",
                                    new io.fabric8.kubernetes.api.model.Quantity((1 + random.nextInt(4000)) + "m"))
                            .endResources()
                            .endContainer()
                            .endSpec()
                            .build())
                    .create();
        } else if (random.nextBoolean() && pod.getStatus().getPhase().equals("Pending")) {
            pod.getStatus().setPhase(random.nextBoolean() ? "Succeeded" : "Failed");
            pods.resource(pod).updateStatus();
        } else {
            pods.withName(name).delete();
        }
        if (heavy) {
            pods.withName(ANCHOR).edit(anchor -> {
                anchor.getMetadata()
                        .setLabels(Stream.generate(() -> UUID.randomUUID().toString())
                                .limit(250)
                                .collect(Collectors.toMap(id -> "k" + id, id -> id)));
                return anchor;
            });
        }
    }

    private void changeAClaim() {
        String name = "c" + random.nextInt(6);
        var claim = cluster.persistentVolumeClaims().inNamespace(BATCH).withName(name);
        PersistentVolumeClaim found = claim.get();
        if (found == null) {
            cluster.resource("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: %s, namespace: %s}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %dMi}}}
                """.formatted(name, BATCH, 1 + random.nextInt(4000)))
                    .create();
        } else if (found.isMarkedForDeletion()) {
            // The controller that would let it go is not run.
            claim.patch(PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\":{\"finalizers\":null}}");
        } else {
            claim.delete();
        }
    }

    long claimedBytes() {
        return cluster.persistentVolumeClaims().inNamespace(BATCH).list().getItems().stream()
                .mapToLong(claim -> claim.getSpec()
                        .getResources()
                        .getRequests()
                        .get("storage")
                        .getNumericalAmount()
                        .longValueExact())
                .sum();
    }

    List<Pod> pods() {
        return NAMESPACES.stream()
                .flatMap(namespace -> cluster.pods().inNamespace(namespace).list().getItems().stream())
                .toList();
    }

    void stop() throws InterruptedException, ExecutionException {
        if (loop.isDone()) {
            loop.get();
        }
        thread.shutdown();
        assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    @Override
    public void close() {
        thread.shutdownNow();
        trees.close();
    }
}
