package io.podledger.history;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.history.table.Database;
import io.podledger.history.table.HistoryTables;
import io.podledger.kafka.Daemons;
import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.model.Failure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a server's history file up with the topics, on a thread of its own. It reads when a question asks, and else now and then. The
 * file is a cache: one that is lost, damaged or of other topics is made again.
 */
public final class HistoryFollower implements History, AutoCloseable {

    /** The file has its folder to itself. */
    public record Settings(Tail.Opener tails, HistoryTopics topics, Path file, long memoryBytes) {}

    private static final Logger LOG = LoggerFactory.getLogger(HistoryFollower.class);
    private static final Duration BETWEEN_READS = Duration.ofSeconds(2);
    private static final Duration BETWEEN_FLUSHES = Duration.ofMinutes(1);

    /** Above the time for which a transaction is open. A question does not wait longer for a Kafka that gives nothing. */
    private static final Duration PATIENCE = Duration.ofMillis(1500);

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    /** Within the minute for which the commands wait. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(45);

    private final Settings settings;
    private final Thread thread;
    private final BlockingQueue<CompletableFuture<Boolean>> questions = new LinkedBlockingQueue<>();
    private volatile @Nullable HistoryTables ready;
    private volatile IntSupplier percent = () -> 0;
    private volatile long unreadySinceNanos = System.nanoTime();
    private volatile @Nullable String fault;
    private volatile boolean closed;

    public HistoryFollower(Settings settings, Consumer<Throwable> onFatal) {
        this.settings = settings;
        this.thread = new Thread(Daemons.guarded(this::run, onFatal), "podledger-history");
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    @Override
    public HistoryTables tables() {
        // While it has a fault, what it had stands, and says how old it is.
        if (fault == null && (ready != null || !isSlow())) {
            var answered = new CompletableFuture<Boolean>();
            questions.add(answered);
            answered.completeOnTimeout(false, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        HistoryTables tables = ready;
        if (tables == null) {
            throw Failure.unavailable(whyNotReady());
        }
        return tables;
    }

    @Override
    public Duration timeLimit() {
        return TIME_LIMIT;
    }

    @Override
    public StatusQueries.HistoryStatus status() {
        return ready == null
                ? new StatusQueries.HistoryStatus(false, percent.getAsInt())
                : new StatusQueries.HistoryStatus(true, null);
    }

    /** Every start takes a moment, which is no trouble. */
    public Optional<String> trouble() {
        return ready == null && isSlow() ? Optional.of(whyNotReady()) : Optional.empty();
    }

    private boolean isSlow() {
        return System.nanoTime() - unreadySinceNanos > 2 * LONGEST_WAIT.toNanos();
    }

    private String whyNotReady() {
        return "the past is not ready: "
                + requireNonNullElse(
                        fault, "its file is being filled from the topics, and has " + percent.getAsInt() + "% of them");
    }

    private void run() {
        while (!closed) {
            try (HistoryTables tables = open();
                    var loader = new TopicLoader(settings.tails, tables)) {
                follow(tables, loader);
                ready = null;
                if (tables.database().health() == Database.Health.HALTED) {
                    throw Failure.unavailable(requireNonNullElse(fault, "it has run out of disk or memory"));
                }
            } catch (Failure e) {
                note(e.getMessage());
                awaitQuestions().forEach(question -> question.complete(false));
                continue;
            } finally {
                ready = null;
            }
            if (!closed) {
                LOG.warn(
                        "The history file is damaged, or too far behind the topics, and is made again: cause={}",
                        fault);
                Database.delete(settings.file);
                unreadySinceNanos = System.nanoTime();
                fault = null;
            }
        }
    }

    private HistoryTables open() {
        Supplier<HistoryTables> open = () -> HistoryTables.open(
                settings.file, settings.memoryBytes, settings.tails.partitions(), settings.topics.id());
        long written = settings.file.toFile().lastModified();
        try {
            if (written == 0
                    || System.currentTimeMillis() - written
                            < settings.topics.tombstoneLife().dividedBy(2).toMillis()) {
                return open.get();
            }
        } catch (Failure | UncheckedIOException e) {
            if (Database.isNoFaultOfTheFile(e)) {
                throw Failure.unavailable(Failure.rootMessage(e));
            }
            LOG.warn("The history file is made again from the topics: cause={}", Failure.rootMessage(e));
        }
        Database.delete(settings.file);
        return open.get();
    }

    /** Returns when it is closed, or the file must be opened or made again. */
    private void follow(HistoryTables tables, TopicLoader loader) {
        boolean resumed = false;
        long flushedNanos = System.nanoTime();
        List<CompletableFuture<Boolean>> waiting = List.of();
        while (!closed && tables.database().health() == Database.Health.SOUND) {
            try {
                if (!resumed && !loader.resume()) {
                    return;
                }
                resumed = true;
                if (ready == null) {
                    showProgress(loader);
                }
                Optional<String> heldUp = loader.catchUp(PATIENCE, () -> !closed);
                if (ready == null
                        || !waiting.isEmpty()
                        || fault != null
                        || System.nanoTime() - flushedNanos > BETWEEN_FLUSHES.toNanos()) {
                    tables.flush();
                    flushedNanos = System.nanoTime();
                    if (!tables.expire()) {
                        fault = "the history has been made longer";
                        break;
                    }
                }
                ready = tables;
                heldUp.ifPresentOrElse(this::note, () -> fault = null);
            } catch (Failure e) {
                note(e.getMessage());
                resumed = false;
                flushWhatThereIs(tables);
            }
            waiting.forEach(question -> question.complete(true));
            waiting = awaitQuestions();
        }
        waiting.forEach(question -> question.complete(false));
    }

    private void showProgress(TopicLoader loader) {
        long done = loader.passed();
        long all = done + loader.lag(PATIENCE);
        percent = () -> (int) Math.min(99, 100 * loader.passed() / Math.max(1, all));
        fault = null;
    }

    /** A partition that gives nothing must not hold the others back. */
    private void flushWhatThereIs(HistoryTables tables) {
        try {
            tables.flush();
        } catch (Failure e) {
            note(e.getMessage());
        }
    }

    private List<CompletableFuture<Boolean>> awaitQuestions() {
        var waiting = new ArrayList<CompletableFuture<Boolean>>();
        try {
            Optional.ofNullable(questions.poll(BETWEEN_READS.toMillis(), TimeUnit.MILLISECONDS))
                    .ifPresent(waiting::add);
        } catch (InterruptedException e) {
            closed = true;
        }
        questions.drainTo(waiting);
        return waiting;
    }

    private void note(@Nullable String cause) {
        if (fault == null && !closed) {
            LOG.info("The past waits, and the present goes on: cause={}", cause);
        }
        fault = cause;
    }

    @Override
    public void close() {
        closed = true;
        questions.add(new CompletableFuture<>());
        try {
            thread.join(LONGEST_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
