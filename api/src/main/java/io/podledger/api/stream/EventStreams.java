package io.podledger.api.stream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.query.Grant;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.output.Completion;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Server-sent events. Each stream reads its topic for itself, so a slow reader holds up nobody else. */
public final class EventStreams implements AutoCloseable {
    public static final int MAX_OPEN = 64;

    private static final Duration POLL = Duration.ofMillis(500);

    /** A record's timestamp is by our clock, and its finishedAt by the cluster's. */
    private static final Duration CLOCK_MARGIN = Duration.ofMinutes(10);

    private interface Handler {
        void handle(List<Tail.Entry> entries) throws IOException;
    }

    private final Tail.Opener tails;
    private final Semaphore places = new Semaphore(MAX_OPEN);
    private volatile boolean closed;

    public EventStreams(Tail.Opener tails) {
        this.tails = tails;
    }

    public void serve(
            Route route,
            Question question,
            Context context,
            Supplier<Queries> queries,
            Consumer<Set<String>> reconsider) {
        var sink = new EventSink(context);
        var session = new StreamSession(queries, reconsider, question, sink);
        session.requireGranted();
        if (!places.tryAcquire()) {
            throw Failure.unavailable("this server has its limit of " + MAX_OPEN + " streams open");
        }
        try {
            if (route == Route.COMPLETION_STREAM) {
                completions(
                        session,
                        requireNonNullElse(
                                context.header("Last-Event-ID"), requireNonNullElse(question.optional("after"), "")));
            } else {
                namespaces(session);
            }
        } catch (Failure e) {
            // Once it has begun, it can only say so in an event and end: the client reconnects.
            if (!sink.hasBegun()) {
                throw e;
            }
            sayWhy(sink, e);
        } catch (IOException e) {
            // The reader has gone.
        } finally {
            places.release();
        }
    }

    private static void sayWhy(EventSink sink, Failure failure) {
        try {
            sink.sendJson("unavailable", null, Map.of("detail", String.valueOf(failure.getMessage())));
            sink.flush();
        } catch (IOException e) {
            // The reader has gone.
        }
    }

    /** A record that is none of ours is passed over, but one from a newer podledger stops the stream. */
    private static Optional<Completion> completionIn(Tail.Entry entry) {
        try {
            return Optional.of(EventCodec.decode(entry.value(), Completion.class));
        } catch (ProblemException e) {
            return Optional.empty();
        }
    }

    private void completions(StreamSession session, String lastId) throws IOException {
        EventSink sink = session.sink;
        String cluster = session.cluster();
        CompletionQueries.Filter filter = session.queries().completionFilter(session.question);
        try (Tail tail = tails.open(Topic.COMPLETIONS)) {
            Instant since = filter.since();
            var next = new ArrayList<>(
                    !lastId.isEmpty()
                            ? resumeAt(lastId, tail)
                            : since == null ? tail.ends() : tail.offsetsAt(since.minus(CLOCK_MARGIN)));
            tail.seek(next);
            Supplier<String> id = () -> next.stream().map(String::valueOf).collect(Collectors.joining("."));
            sink.send("ready", id.get(), "{}");
            Supplier<List<Tail.Entry>> poll = () -> {
                List<Tail.Entry> entries = tail.poll(POLL);
                if (filter.namespace() == null) {
                    session.reconsider(cluster, entries, tail);
                }
                return entries;
            };
            follow(poll, session, (was, is) -> is.covers(was), id, entries -> {
                List<Optional<Completion>> runs = entries.stream()
                        .map(entry -> Optional.of(entry)
                                .filter(one -> session.sees(cluster, one))
                                .flatMap(EventStreams::completionIn)
                                .filter(filter::matches)
                                .filter(session.queries().grant()::sees))
                        .toList();
                Map<String, String> billed =
                        session.queries().billing.router().terms().equals(BillingTerms.NONE)
                                ? Map.of()
                                : session.billed(
                                        runs.stream().flatMap(Optional::stream).toList());
                for (int i = 0; i < entries.size(); i++) {
                    Tail.Entry entry = entries.get(i);
                    next.set(entry.partition(), entry.offset() + 1);
                    Completion run = runs.get(i).orElse(null);
                    if (run != null) {
                        sink.send(
                                "completion",
                                id.get(),
                                billed.getOrDefault(run.id(), requireNonNull(entry.valueText())));
                    }
                }
            });
        }
    }

    /** An event's id is the next offset of every partition. */
    private static List<Long> resumeAt(String id, Tail tail) {
        List<Long> starts = tail.starts();
        List<Long> ends = tail.ends();
        String[] parts = id.split("\\.", -1);
        if (parts.length != starts.size() || !Arrays.stream(parts).allMatch(part -> part.matches("\\d{1,18}"))) {
            throw Failure.badInput("the event id is not one of this stream's");
        }
        List<Long> offsets = Arrays.stream(parts).map(Long::valueOf).toList();
        for (int i = 0; i < parts.length; i++) {
            if (offsets.get(i) < starts.get(i) || offsets.get(i) > ends.get(i)) {
                throw Failure.badInput("the event id has expired, or is from another log: start again with since");
            }
        }
        return offsets;
    }

    private void namespaces(StreamSession session) throws IOException {
        EventSink sink = session.sink;
        String cluster = session.cluster();
        String only = session.question.optionalName("namespace");
        // Before the first sync, an empty start would be a false zero.
        session.freshness();
        Predicate<Tail.Entry> wanted = entry ->
                session.sees(cluster, entry) && (only == null || entry.keyText().endsWith("/" + only));
        try (Tail tail = only == null || cluster == null
                ? tails.open(Topic.NAMESPACES)
                : tails.open(Topic.NAMESPACES, new NamespaceKey(cluster, only))) {
            var current = new TreeMap<String, String>();
            tail.readUntil(tail.ends(), partition -> !closed, entry -> {
                if (wanted.test(entry)) {
                    current.compute(entry.keyText(), (key, old) -> entry.valueText());
                }
            });
            for (String value : current.values()) {
                sink.send("namespace", null, value);
            }
            current.clear();
            if (!closed) {
                sink.send("ready", null, "{}");
            }
            follow(() -> tail.poll(POLL), session, Grant::equals, () -> null, entries -> {
                for (Tail.Entry entry : entries) {
                    String value = entry.valueText();
                    if (wanted.test(entry) && value != null) {
                        sink.send("namespace", null, value);
                    } else if (wanted.test(entry)) {
                        sink.sendJson(
                                "deleted",
                                null,
                                StreamSession.namespaceOf(null, entry).orElseThrow());
                    }
                }
            });
        }
    }

    /** The freshness events tell quiet from dead, and find out whether the reader is still there. */
    private void follow(
            Supplier<List<Tail.Entry>> poll,
            StreamSession session,
            BiPredicate<Grant, Grant> goesOn,
            Supplier<@Nullable String> id,
            Handler handler)
            throws IOException {
        EventSink sink = session.sink;
        long dueNanos = System.nanoTime();
        while (!closed) {
            if (System.nanoTime() - dueNanos >= 0) {
                dueNanos = System.nanoTime() + Event.HEARTBEAT_INTERVAL.toNanos();
                try {
                    sink.sendJson("freshness", id.get(), session.freshness());
                } catch (Failure e) {
                    if (e.cause() == Failure.Cause.DENIED) {
                        throw e;
                    }
                    sink.sendJson("unavailable", id.get(), Map.of("detail", String.valueOf(e.getMessage())));
                }
            }
            sink.flush();
            List<Tail.Entry> entries = poll.get();
            if (!session.renew(goesOn)) {
                return;
            }
            handler.handle(entries);
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
