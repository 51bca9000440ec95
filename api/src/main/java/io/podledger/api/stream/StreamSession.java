package io.podledger.api.stream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.HttpResponseException;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Grant;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.history.past.Past;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Completion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One open stream's view of the books, which follows what its token may see. */
final class StreamSession {
    private static final long BETWEEN_REVIEWS_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A refusal holds for the records that were there before it, which end at those offsets. */
    private record Refusal(List<Long> ends, long atNanos) {}

    final Question question;
    final EventSink sink;
    private final Supplier<Queries> renewed;
    private final Consumer<Set<String>> reconsider;
    private final Map<String, Refusal> refusals = new HashMap<>();
    private Queries queries;

    StreamSession(Supplier<Queries> renewed, Consumer<Set<String>> reconsider, Question question, EventSink sink) {
        this.renewed = renewed;
        this.reconsider = reconsider;
        this.question = question;
        this.sink = sink;
        this.queries = renewed.get();
    }

    Queries queries() {
        return queries;
    }

    /** Null for all. */
    @Nullable
    String cluster() {
        return question.optionalName("cluster") == null ? null : queries.cluster(question);
    }

    void requireGranted() {
        var unused = queries.clusters(question);
    }

    Freshness freshness() {
        return queries.clusters(question).stream()
                .map(cluster -> queries.freshness(question.with("cluster", cluster)))
                .reduce(Freshness::and)
                .orElseThrow();
    }

    /** Takes the rights and the prices of now: a stream can be open for weeks. False if it may not go on from the old grant to the new. */
    boolean renew(BiPredicate<Grant, Grant> goesOn) {
        Grant before = queries.grant();
        try {
            queries = renewed.get();
        } catch (HttpResponseException e) {
            return false;
        }
        return goesOn.test(before, queries.grant());
    }

    boolean sees(@Nullable String cluster, Tail.Entry entry) {
        return namespaceOf(cluster, entry)
                .filter(key -> queries.grant().sees(key.cluster(), key.namespace()))
                .isPresent();
    }

    /** Before records are passed over for good: what is remembered of a user's rights can be a minute old. */
    void reconsider(@Nullable String cluster, List<Tail.Entry> entries, Tail tail) {
        var doubted = new TreeSet<String>();
        long notBefore = System.nanoTime();
        for (Tail.Entry entry : entries) {
            String name = namespaceOf(cluster, entry)
                    .filter(key -> queries.grant().sees(key.cluster())
                            || queries.grant().scopes().isEmpty())
                    .map(NamespaceKey::namespace)
                    .orElse("");
            Refusal last = refusals.get(name);
            if (Names.isValid(name)
                    && !sees(cluster, entry)
                    && (last == null || entry.offset() >= last.ends.get(entry.partition()))) {
                doubted.add(name);
                notBefore = last == null ? notBefore : Math.max(notBefore, last.atNanos + BETWEEN_REVIEWS_NANOS);
            }
        }
        if (!doubted.isEmpty()) {
            LockSupport.parkNanos(notBefore - System.nanoTime());
            var refusal = new Refusal(tail.ends(), System.nanoTime());
            try {
                reconsider.accept(doubted);
            } catch (HttpResponseException e) {
                // The token has gone, which the next renewal finds too.
            }
            doubted.forEach(name -> refusals.put(name, refusal));
        }
    }

    /** By id, as they are sent. A past that cannot answer holds no completion back: it only has no cost. */
    Map<String, String> billed(List<Completion> runs) {
        List<ObjectNode> shown = runs.stream().map(queries.billing::completion).toList();
        if (!runs.isEmpty() && queries.billing.router().terms().prices() != null) {
            try (var past = new Past(queries.billing.router(), queries.past.history())) {
                shown = queries.billing.completions(past, runs);
            } catch (Failure notReady) {
                // As they are.
            }
        }
        return shown.stream()
                .collect(Collectors.toMap(
                        run -> run.path("id").asText(), ObjectNode::toString, (first, second) -> first));
    }

    static Optional<NamespaceKey> namespaceOf(@Nullable String cluster, Tail.Entry entry) {
        String[] parts = entry.keyText().split("/", -1);
        return parts.length > 1 && (cluster == null || parts[0].equals(cluster))
                ? Optional.of(new NamespaceKey(parts[0], parts[1]))
                : Optional.empty();
    }
}
