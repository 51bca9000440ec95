package io.podledger.writeback;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.podledger.model.Failure;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares and writes, round after round. A write that is refused is not repeated: the next round starts from a new list. */
public final class Writeback implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Writeback.class);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int TRIES = 4;
    private static final Duration SHORT_WAIT = Duration.ofSeconds(2);
    private static final Duration STUCK_AFTER = Duration.ofMinutes(5);

    /**
     * What to read, and how to write.
     *
     * @param client properties for every Kafka client
     * @param namespaces absent for all
     */
    public record Settings(
            Map<String, Object> client,
            String prefix,
            int partitions,
            String cluster,
            @Nullable List<String> namespaces,
            Duration interval,
            int writesPerSecond,
            boolean dryRun) {}

    /** Hears of each write, with one word for how it went. */
    @FunctionalInterface
    public interface Listener {
        void wrote(Write write, String result);
    }

    private final Settings settings;
    private final VpaApi api;
    private final InstantSource clock;
    private final Listener listener;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final AtomicLong rounds = new AtomicLong();
    private volatile @Nullable String trouble = "the first round has not finished";
    private volatile long turnedAtNanos = System.nanoTime();

    public Writeback(Settings settings, HttpClient client, String server, InstantSource clock, Listener listener) {
        this.settings = settings;
        this.api = new VpaApi(client, server);
        this.clock = clock;
        this.listener = listener;
    }

    public void start(Consumer<Throwable> onFatal) {
        var thread = new Thread(
                () -> {
                    try (var recommendations = new Recommendations(settings)) {
                        do {
                            attemptRound(recommendations);
                        } while (pause(Collections.max(List.of(settings.interval(), api.retryAfter()))));
                    } catch (InterruptedException | RuntimeException | Error e) {
                        if (closing.getCount() > 0) {
                            onFatal.accept(e);
                        }
                    }
                },
                "podledger-writeback");
        thread.setDaemon(true);
        thread.start();
    }

    /** Why the last round did not finish. */
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    public boolean isAlive() {
        return System.nanoTime() - turnedAtNanos
                < STUCK_AFTER.plus(settings.interval()).toNanos();
    }

    /** How many have finished. */
    public long rounds() {
        return rounds.get();
    }

    private void attemptRound(Recommendations recommendations) throws InterruptedException {
        try {
            api.forgetTheCrd();
            // Checkpoints are listed first, so that one made for a new VPA in between is not taken for an orphan.
            List<JsonNode> checkpoints = api.list(VpaApi.CHECKPOINTS, settings.namespaces);
            apply(WritePlan.of(
                    recommendations.catchUp(),
                    api.list(VpaApi.VPAS, settings.namespaces),
                    checkpoints,
                    clock.instant()));
            trouble = null;
            rounds.incrementAndGet();
        } catch (KafkaException | Failure e) {
            if (e instanceof Failure failure && failure.cause() != Failure.Cause.UNAVAILABLE) {
                throw failure;
            }
            String why = Failure.rootMessage(e);
            if (!why.equals(trouble)) {
                LOG.warn("A round broke off, and will be tried again: {}", why);
            }
            trouble = why;
        }
    }

    void apply(List<Write> writes) throws InterruptedException {
        int forbidden = 0;
        for (Write write : writes) {
            if (settings.dryRun) {
                listener.wrote(write, "dry_run");
                continue;
            }
            int status = api.apply(write);
            // A short wait is within the round. A longer one is before the next, which starts from a new list.
            for (int tries = 1;
                    status == TOO_MANY_REQUESTS
                            && tries < TRIES
                            && api.retryAfter().compareTo(SHORT_WAIT) <= 0
                            && pause(api.retryAfter().plusMillis(100));
                    tries++) {
                status = api.apply(write);
            }
            forbidden += status == HttpURLConnection.HTTP_FORBIDDEN ? 1 : 0;
            listener.wrote(
                    write,
                    switch (status) {
                        case HttpURLConnection.HTTP_OK, HttpURLConnection.HTTP_CREATED -> "done";
                        case HttpURLConnection.HTTP_CONFLICT -> "conflict";
                        case HttpURLConnection.HTTP_NOT_FOUND -> "gone";
                        case TOO_MANY_REQUESTS -> "throttled";
                        default -> {
                            LOG.warn("The API server refused a write: write={} status={}", write, status);
                            yield "refused";
                        }
                    });
            if (status == TOO_MANY_REQUESTS) {
                throw Failure.unavailable("the API server asks for fewer requests");
            } else if (!pause(Duration.ofSeconds(1).dividedBy(settings.writesPerSecond))) {
                return;
            }
        }
        if (forbidden > 0 && forbidden == writes.size()) {
            throw Failure.unavailable(
                    "this account may not write what it should: the API server refused every write with 403");
        }
    }

    /** False once it is closed. */
    private boolean pause(Duration time) throws InterruptedException {
        turnedAtNanos = System.nanoTime();
        return !closing.await(time.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        closing.countDown();
        api.close();
    }
}
