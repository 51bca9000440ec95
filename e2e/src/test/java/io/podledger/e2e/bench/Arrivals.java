package io.podledger.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** When each namespace's count of pods was seen to change: in its quota's status, and on the committed topic. */
final class Arrivals implements AutoCloseable {
    static final class Counts {
        private record Seen(long pods, long nanos) {}

        private final Map<String, Seen> latest = new ConcurrentHashMap<>();

        private void see(String namespace, long pods) {
            var now = new Seen(pods, System.nanoTime());
            latest.merge(namespace, now, (before, unused) -> before.pods == pods ? before : now);
        }

        private long having(long pods) {
            return latest.values().stream().filter(seen -> seen.pods == pods).count();
        }

        List<Double> millisSince(Map<String, Long> written) {
            return written.entrySet().stream()
                    .map(write -> (double) (latest.get(write.getKey()).nanos - write.getValue()) / 1e6)
                    .toList();
        }
    }

    final Counts quotas = new Counts();
    final Counts records = new Counts();

    private final SharedIndexInformer<ResourceQuota> watch;
    private final CompletableFuture<Void> reader;
    private volatile boolean closed;

    Arrivals(ControlPlane plane, String prefix) {
        watch = plane.client().resourceQuotas().inAnyNamespace().inform(new ResourceEventHandler<>() {
            @Override
            public void onAdd(ResourceQuota quota) {
                Optional.ofNullable(quota.getStatus())
                        .map(status -> status.getUsed().get("pods"))
                        .ifPresent(pods -> quotas.see(
                                quota.getMetadata().getNamespace(),
                                pods.getNumericalAmount().longValue()));
            }

            @Override
            public void onUpdate(ResourceQuota before, ResourceQuota quota) {
                onAdd(quota);
            }

            @Override
            public void onDelete(ResourceQuota quota, boolean unseen) {}
        });
        reader = CompletableFuture.runAsync(() -> readRecords(prefix), task -> new Thread(task).start());
    }

    private void readRecords(String prefix) {
        try (Tail tail = Tail.Opener.find(TestKafka.client(), prefix).open(Topic.NAMESPACES)) {
            while (!closed) {
                for (Tail.Entry entry : tail.poll(Duration.ofMillis(200))) {
                    JsonNode record = Json.read(entry.value(), JsonNode.class);
                    records.see(
                            record.get("namespace").asText(),
                            record.at("/held/pods").asLong());
                }
            }
        }
    }

    void awaitAll(Counts counts, int namespaces, int pods) {
        Log.PATIENTLY.failFast(reader::isDone).until(() -> counts.having(pods) == namespaces);
    }

    @Override
    public void close() {
        closed = true;
        watch.close();
    }
}
