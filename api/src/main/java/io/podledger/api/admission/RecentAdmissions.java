package io.podledger.api.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.NamespaceKey;
import io.podledger.model.facts.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Keeps the webhook from giving the same room twice, without holding any: its caller may be anyone who has read its configuration.
 * A review that needs the room of one just before it waits to see whether that object really comes.
 */
public final class RecentAdmissions {
    /** An object that the API server has stored is in the books by then. */
    private static final long TO_ARRIVE_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

    private static final long LONGEST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(1800);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MOST_IN_A_NAMESPACE = 100;
    private static final int MOST_NAMESPACES = 500;

    private record Admitted(KubeObject object, long atNanos) {}

    /** Of the namespaces that were last asked about; the oldest first. Each list is its own lock. */
    private final Map<NamespaceKey, List<Admitted>> recent =
            Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<NamespaceKey, List<Admitted>> eldest) {
                    return size() > MOST_NAMESPACES;
                }
            });

    /** Fit's answer. The partition must be this instance's, so that all of a namespace's reviews meet here. */
    JsonNode judge(QueryRouter router, NamespaceKey key, KubeObject object) {
        long start = System.nanoTime();
        var queries = new ReservationQueries(router);
        while (true) {
            // Also what keeps a caller from naming a namespace that is not there, or not theirs.
            JsonNode alone = queries.fit(key, List.of(object));
            if (!fits(alone)) {
                return alone;
            }
            List<Admitted> earlier = recent.computeIfAbsent(key, none -> new ArrayList<>());
            synchronized (earlier) {
                earlier.removeIf(one -> System.nanoTime() - one.atNanos > Webhook.TTL.toNanos());
                var real = new ArrayList<>(List.of(object));
                var awaited = new ArrayList<KubeObject>();
                for (Admitted one : earlier.stream()
                        .filter(one -> !isSame(one.object, object))
                        .toList()) {
                    if (System.nanoTime() - one.atNanos < TO_ARRIVE_NANOS
                            && System.nanoTime() - start < LONGEST_WAIT_NANOS) {
                        awaited.add(one.object);
                    } else {
                        stillMakingPods(router, key, one.object).ifPresent(real::add);
                    }
                }
                JsonNode answer = queries.fit(
                        key, Stream.concat(real.stream(), awaited.stream()).toList());
                if (fits(answer)) {
                    earlier.removeIf(one -> isSame(one.object, object));
                    earlier.add(new Admitted(object, System.nanoTime()));
                    earlier.subList(0, Math.max(0, earlier.size() - MOST_IN_A_NAMESPACE))
                            .clear();
                    return alone;
                } else if (awaited.isEmpty()) {
                    return answer;
                }
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /** As the books have it. A Job or a workload commits nothing until its pods exist. */
    private static Optional<KubeObject> stillMakingPods(QueryRouter router, NamespaceKey key, KubeObject admitted) {
        return router.inNamespace(
                        key,
                        scope -> Optional.ofNullable(scope.namespaceObjects()
                                .find(admitted.kind(), admitted.meta().name())))
                .value()
                .filter(live -> live.problem() == null)
                .filter(live -> Stream.ofNullable(Kinds.contributionOf(live).definition())
                        .anyMatch(definition -> definition.wantedPods() > 0));
    }

    private static boolean isSame(KubeObject one, KubeObject other) {
        return one.kind().equals(other.kind())
                && one.meta().name().equals(other.meta().name());
    }

    static boolean fits(JsonNode answer) {
        return answer.path("verdict").asText().equals("fits");
    }
}
