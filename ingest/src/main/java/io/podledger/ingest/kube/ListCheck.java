package io.podledger.ingest.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.ingest.Scope;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds a scope against a list now and then, without disturbing it. A watch can be sound and still lack changes: an API server
 * that was restored from a backup, and has passed its old resourceVersion, resumes it as if nothing had happened.
 */
final class ListCheck {
    private static final Duration ROUTINE = Duration.ofHours(6);
    private static final Duration AFTER_A_FAILURE = Duration.ofMinutes(1);

    /** Where watches are cut all the time, lists take no more than one part in so many of it. */
    private static final int REST = 200;

    /** For the watch to bring what the list had first. */
    private static final Duration LAG = Event.MAX_SILENCE.dividedBy(2);

    /** The list's end is absent if it broke off. */
    private record Round(Scope.Comparison comparison, Instant startedAt, CompletableFuture<Optional<Instant>> end) {}

    private final Scope scope;
    private final InstantSource clock;
    private final Function<String, CompletableFuture<Reply>> get;
    private final Function<JsonNode, KubeObject> read;
    private final Backoff rest = new Backoff();

    /** When the scope was last known to be the cluster's. */
    private Instant agreedAt = Instant.EPOCH;

    private @Nullable Instant doubtedSince;
    private @Nullable Round round;

    ListCheck(
            Scope scope,
            InstantSource clock,
            Function<String, CompletableFuture<Reply>> get,
            Function<JsonNode, KubeObject> read) {
        this.scope = scope;
        this.clock = clock;
        this.get = get;
        this.read = read;
    }

    void listed() {
        abandon();
        agreedAt = clock.instant();
        doubtedSince = null;
    }

    /** The watch has ended before its time, so the server may have been away. */
    void interrupted() {
        abandon();
        doubtedSince = requireNonNullElse(doubtedSince, requireNonNullElse(scope.confirmedAt(), agreedAt));
    }

    /** While the watch is open. If the scope has proved wrong, returns since when it may have been. */
    Optional<Instant> tick() {
        Round open = round;
        if (open == null) {
            if (rest.isOver() && (doubtedSince != null || agreedAt.plus(ROUTINE).isBefore(clock.instant()))) {
                Scope.Comparison comparison = scope.compare();
                round = new Round(comparison, clock.instant(), list(new Pager(get), "", comparison));
            }
        } else if (open.end.isDone()) {
            Instant end = open.end.join().orElse(null);
            if (end == null) {
                abandon();
                rest.pause(AFTER_A_FAILURE);
            } else if (open.comparison.agrees()) {
                listed();
                rest.pause(Collections.min(
                        List.of(ROUTINE, Duration.between(open.startedAt, end).multipliedBy(REST))));
            } else if (requireNonNullElse(scope.confirmedAt(), end).isAfter(end.plus(LAG))) {
                return Optional.of(requireNonNullElse(doubtedSince, agreedAt));
            }
        }
        return Optional.empty();
    }

    private CompletableFuture<Optional<Instant>> list(Pager pager, String token, Scope.Comparison comparison) {
        return pager.read(token, item -> comparison.offer(read.apply(item))).thenCompose(page -> {
            String next = page.metadata().path("continue").asText();
            return !page.metadata().has("resourceVersion")
                    ? CompletableFuture.completedFuture(Optional.empty())
                    : next.isEmpty()
                            ? CompletableFuture.completedFuture(Optional.of(clock.instant()))
                            : list(pager, next, comparison);
        });
    }

    private void abandon() {
        if (round != null) {
            round.comparison.close();
            round = null;
        }
    }
}
