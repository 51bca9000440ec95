package io.podledger.api.route;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.CurrentRun;
import io.podledger.aggregate.sync.Gap;
import io.podledger.history.History;
import io.podledger.history.past.Past;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.kinds.declared.DeclaredKind;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.Source;
import io.podledger.model.output.Completion;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Waits a little for one run's completion. The caller may have made the object a moment ago, under a name that was used before. So
 * nothing is concluded from a name, or from an absence, until the books have come past the time of the first call.
 */
final class RunWait {
    private static final Duration LONGEST = Duration.ofSeconds(30);

    /** For a watch to deliver what the API server had stored by the first call. */
    private static final Duration WATCH_LAG = Duration.ofSeconds(2);

    private static final Duration PAUSE = Duration.ofMillis(200);

    /** Each keeps one of the server's threads. Any more are answered at once, and ask again. */
    private static final Semaphore WAITERS = new Semaphore(64);

    /**
     * With no completion, ask again with this {@code uid} and {@code askedAt}.
     *
     * @param uid of the object whose run is waited for, once that is certain
     */
    record Answer(@Nullable JsonNode completion, @Nullable String uid, Instant askedAt, Freshness freshness) {}

    private final QueryRouter router;
    private final History history;
    private final NamespaceKey key;
    private final String kind;
    private final String name;
    private final Duration timeout;
    private @Nullable String uid;
    private @Nullable Instant askedAt;

    RunWait(QueryRouter router, History history, Question question) {
        this.router = router;
        this.history = history;
        this.key = new NamespaceKey(router.cluster(question.optionalName("cluster")), question.name("ns"));
        this.kind = kindOf(question.name("kind"), router.source(key.cluster()));
        this.name = question.name("name");
        this.uid = question.optionalName("uid");
        this.askedAt = question.time("askedAt", router.now());
        String seconds = requireNonNullElse(question.optional("timeout"), LONGEST.toSeconds() + "s");
        if (!seconds.matches("\\d{1,2}s") || Duration.parse("PT" + seconds).compareTo(LONGEST) > 0) {
            throw Failure.badInput("timeout must be from 0s to " + LONGEST.toSeconds() + "s");
        }
        this.timeout = Duration.parse("PT" + seconds);
    }

    Answer answer() {
        boolean waits = WAITERS.tryAcquire();
        try {
            long deadline = System.nanoTime() + (waits ? timeout.toNanos() : 0);
            Answer answer = look();
            while (answer.completion == null && System.nanoTime() < deadline) {
                LockSupport.parkNanos(PAUSE.toNanos());
                answer = look();
            }
            return answer;
        } finally {
            WAITERS.release(waits ? 1 : 0);
        }
    }

    private Answer look() {
        CurrentRun.Standing now = router.ask(
                        key.cluster(), key.namespace(), new CurrentRun(key.cluster(), key.namespace(), kind, name))
                .get(0);
        Freshness freshness = now.freshness();
        // The books' clock is ingest's, which may be ahead of ours.
        Instant asked = requireNonNullElse(
                askedAt, Instants.later(router.now(), freshness.asOf()).truncatedTo(ChronoUnit.MILLIS));
        askedAt = asked;
        boolean settled = !freshness.stale() && !freshness.asOf().isBefore(asked.plus(WATCH_LAG));
        boolean same = uid != null && uid.equals(now.uid());
        if (uid == null && settled) {
            uid = now.uid();
            same = uid != null;
        }
        if ((uid == null && !settled) || (same && (now.underWay() || (now.mayRunAgain() && !settled)))) {
            return new Answer(null, uid, asked, freshness);
        }
        Instant endedAt = same ? now.endedAt() : null;
        try (var past = new Past(router, history)) {
            Optional<Completion> run = new CompletionQueries(past)
                    .latestOf(key, kind, name, uid)
                    .filter(found -> endedAt == null || !found.observedAt().isBefore(endedAt));
            if (run.isEmpty()
                    && endedAt == null
                    && settled
                    // With a UID the object is known to have been made, so only its watch can be late.
                    && (uid == null || !freshness.asOf().isBefore(asked.plus(Gap.MOST_LAG)))
                    && !past.of(key.cluster(), key.namespace()).known().until().isBefore(freshness.asOf())) {
                throw Failure.notFound("there is no run of " + kind + "/" + name
                        + (uid == null ? "" : " with the UID " + uid) + " in namespace " + key.namespace());
            }
            return new Answer(
                    run.map(found -> new Billing(router)
                                    .completions(past, List.of(found))
                                    .get(0))
                            .orElse(null),
                    uid,
                    asked,
                    freshness);
        }
    }

    /** Also in the plural, as kubectl takes it. */
    private static String kindOf(String typed, Source source) {
        return DeclaredKind.allWith(source.kinds()).stream()
                .filter(known -> new GroupKind(known.groupKind().group(), known.plural()).answersTo(typed))
                .map(known -> known.groupKind().kind()
                        + typed.substring(known.plural().length()))
                .findFirst()
                .orElse(typed);
    }
}
