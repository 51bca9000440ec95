package io.podledger.e2e.bench;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.kafka.Daemons;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Does one thing after another at a steady rate, on a thread of its own. */
final class Flow implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final CompletableFuture<Integer> finished = new CompletableFuture<>();
    private final AtomicInteger done = new AtomicInteger();

    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to the one who waits.
    Flow(int count, int perSecond, IntConsumer step) {
        thread.scheduleAtFixedRate(
                Daemons.guarded(
                        () -> {
                            if (done.get() < count) {
                                step.accept(done.getAndIncrement());
                            } else {
                                finished.complete(count);
                            }
                        },
                        finished::completeExceptionally),
                0,
                TimeUnit.SECONDS.toNanos(1) / perSecond,
                TimeUnit.NANOSECONDS);
    }

    void await() {
        finished.join();
    }

    /** Returns how many were done. */
    int stop() {
        thread.shutdown();
        eventually(() -> assertThat(thread.isTerminated()).isTrue());
        assertThat(finished).isNotCompletedExceptionally();
        return done.get();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
