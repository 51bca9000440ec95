package io.podledger.kafka;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/** Background threads that do not keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ScheduledExecutorService named(String name, int threads) {
        return Executors.newScheduledThreadPool(threads, task -> {
            var thread = new Thread(task, "podledger-" + name);
            thread.setDaemon(true);
            return thread;
        });
    }

    /** An executor would keep the failure to itself, and quietly never run the task again. */
    public static Runnable guarded(Runnable task, Consumer<Throwable> onFatal) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                onFatal.accept(e);
            }
        };
    }
}
