package io.podledger.cli.process;

import io.podledger.kafka.Daemons;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an eye on a process: it logs each cause of trouble once, and stops the process before its disk is full. */
public final class Health implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Health.class);

    private final ScheduledExecutorService threads = Daemons.named("health", 2);
    private final Consumer<Throwable> onFatal;
    private Set<String> known = Set.of();

    public Health(Consumer<Throwable> onFatal) {
        this.onFatal = onFatal;
    }

    public void report(Supplier<List<String>> problems) {
        every(Duration.ofSeconds(2), () -> log(new TreeSet<>(problems.get())));
    }

    public void watch(DataDir data) {
        every(Duration.ofMillis(500), data::requireRoom);
    }

    private void log(Set<String> problems) {
        problems.stream()
                .filter(problem -> !known.contains(problem))
                .forEach(problem -> LOG.warn("Not healthy: {}", problem));
        if (problems.isEmpty() && !known.isEmpty()) {
            LOG.info("Healthy again");
        }
        known = problems;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    private void every(Duration interval, Runnable check) {
        threads.scheduleWithFixedDelay(
                Daemons.guarded(check, onFatal), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
