package io.podledger.cli.process;

import io.podledger.model.Failure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns the parts of a running service, and closes them in reverse on a signal or a fatal error. */
public final class Lifetime implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);

    private static final int CLOSE_SECONDS = 45;
    private static final int FAILED = 3;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CountDownLatch closed = new CountDownLatch(1);

    public Lifetime() {
        // The thread that starts the parts also closes them, so a signal during start-up cannot race with it.
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndWait, "podledger-shutdown"));
    }

    public <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** May be called from any thread. */
    public void fail(Throwable error) {
        if (ended.completeExceptionally(error)) {
            // Whatever failed may also keep a part from closing.
            CompletableFuture.delayedExecutor(CLOSE_SECONDS, TimeUnit.SECONDS).execute(() -> {
                if (closed.getCount() > 0) {
                    LOG.error("Gave up waiting for a clean stop after: {}", Failure.rootMessage(error));
                    Runtime.getRuntime().halt(FAILED);
                }
            });
        }
    }

    /** False if the service was stopped first. Throws what made it fail. */
    public boolean await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (ended.copy().completeOnTimeout(false, 50, TimeUnit.MILLISECONDS).join()) {
                return false;
            }
        }
        return true;
    }

    /** Throws what made the service fail. */
    public void awaitEnd() {
        ended.join();
    }

    private void stopAndWait() {
        boolean signalled = closed.getCount() > 0 && ended.complete(true);
        try {
            if (!closed.await(CLOSE_SECONDS, TimeUnit.SECONDS)) {
                LOG.error("Gave up waiting for a clean stop");
            } else if (signalled) {
                // Otherwise the exit code is the signal's, which a supervisor takes for a failure.
                Runtime.getRuntime().halt(0);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part did not stop cleanly: {}", Failure.rootMessage(e));
            }
        }
        closed.countDown();
    }
}
