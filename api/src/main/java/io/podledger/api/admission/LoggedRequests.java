package io.podledger.api.admission;

import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.aggregate.query.admission.ReservationQueries.Ruling;
import io.podledger.aggregate.streams.RequestLog;
import io.podledger.api.access.Caller;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Puts a caller's request on the log, and waits for the books to decide it. */
record LoggedRequests(RequestLog log, QueryRouter router, Caller caller) {
    private static final Duration PAUSE = Duration.ofMillis(50);

    /** Throws an UNAVAILABLE Failure if no decision comes in time. Whatever is then granted is given back. */
    Ruling reserve(NamespaceKey key, List<KubeObject> manifests, Duration ttl, Duration patience) {
        // A cluster that has not synced here would never answer.
        router.freshness(key.cluster(), key.namespace());
        var request = new Event.Reserve(
                key.cluster(),
                router.now(),
                key.namespace(),
                newId(),
                caller.name(),
                ttl.toSeconds(),
                manifests,
                router.terms().spent());
        CompletableFuture<Void> sent = log.send(request);
        try {
            return await(key, request, sent, patience);
        } catch (Failure e) {
            List<AppRef> names = manifests.stream()
                    .filter(Kinds::takesRoom)
                    .map(KubeObject::reference)
                    .toList();
            var unused = log.send(new Event.Release(
                    key.cluster(), router.now(), key.namespace(), newId(), caller.name(), names, request.id()));
            throw e;
        }
    }

    Ruling release(NamespaceKey key, List<AppRef> applications, Duration patience) {
        var request = new Event.Release(
                key.cluster(), router.now(), key.namespace(), newId(), caller.name(), applications, null);
        return await(key, request, log.send(request), patience);
    }

    private Ruling await(NamespaceKey key, Event.Request request, CompletableFuture<Void> sent, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        String why = "the books have not come to it";
        try {
            sent.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS).join();
        } catch (CompletionException e) {
            throw Failure.unavailable("Kafka has not taken the request: " + Failure.rootMessage(e));
        }
        while (System.nanoTime() < deadline) {
            try {
                Ruling ruling = new ReservationQueries(router).ruling(key, request.id());
                if (ruling.outcome() != null) {
                    return ruling;
                }
            } catch (Failure e) {
                // The partition's next owner decides it in the same way.
                why = String.valueOf(e.getMessage());
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        throw Failure.unavailable("there is no decision yet: " + why);
    }

    private static String newId() {
        return UUID.randomUUID().toString();
    }
}
