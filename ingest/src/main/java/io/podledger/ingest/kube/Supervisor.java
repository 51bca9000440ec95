package io.podledger.ingest.kube;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.podledger.ingest.Scope;
import io.podledger.model.Failure;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus.Reason;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one informer running, and finds out whether its silence means that nothing is happening. All its methods run
 * on the feed's one thread.
 */
final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

    private static final Duration PROBE_AFTER_QUIET = Event.MAX_SILENCE.dividedBy(2);
    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(2);
    private static final Duration RETRY = Duration.ofSeconds(3);
    private static final Duration RETRY_AFTER_WASTED_LIST = Duration.ofSeconds(30);
    private static final Duration STUCK_LIST = Duration.ofSeconds(90);

    private record Running(SharedIndexInformer<GenericKubernetesResource> informer, ScopeHandler handler) {}

    private final ApiServer server;
    private final ApiServer.Target target;
    private final Scope scope;
    private final InstantSource clock;
    private final Executor thread;
    private final Consumer<String> countError;

    private @Nullable Running running;
    private long notBeforeNanos = System.nanoTime();
    private boolean probing;

    /** The version at which the last probe saw a change that the informer had not. */
    private @Nullable String suspect;

    private @Nullable String lastTrouble;

    Supervisor(
            ApiServer server,
            ApiServer.Target target,
            Scope scope,
            InstantSource clock,
            Executor thread,
            Consumer<String> countError) {
        this.server = server;
        this.target = target;
        this.scope = scope;
        this.clock = clock;
        this.thread = thread;
        this.countError = countError;
    }

    void tick() {
        Running current = running;
        Instant confirmed = scope.confirmedAt();
        if (probing || System.nanoTime() - notBeforeNanos < 0) {
            return;
        } else if (current == null) {
            start();
        } else if (confirmed == null || !current.handler.hasListed()) {
            if (current.handler.sinceProgress().compareTo(STUCK_LIST) > 0) {
                trouble(Reason.SILENT, "its list has stalled");
                stopFor(Duration.ZERO);
            }
        } else if (suspect != null
                || !current.informer.isWatching()
                || Duration.between(confirmed, clock.instant()).abs().compareTo(PROBE_AFTER_QUIET) > 0) {
            probe(current);
        } else {
            recovered();
        }
    }

    void stop() {
        stopFor(Duration.ZERO);
    }

    private void start() {
        var started = new Running(server.informer(target), new ScopeHandler(target.kind(), scope));
        running = started;
        started.informer.addEventHandler(started.handler).exceptionHandler((wasStarted, error) -> false);
        var unused = started.informer
                .stopped()
                .whenCompleteAsync(
                        (nothing, error) -> {
                            if (error != null && started.equals(running)) {
                                failed(started, codeOf(error), describe(error), true);
                            }
                        },
                        thread);
        started.informer.start();
    }

    private void probe(Running current) {
        String version = current.informer.lastSyncResourceVersion();
        Instant asked = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        probing = true;
        var unused = server.probe(target, version)
                .whenCompleteAsync(
                        (probe, error) -> {
                            probing = false;
                            if (current.equals(running)) {
                                pause(BETWEEN_PROBES);
                                if (error != null) {
                                    failed(current, 0, describe(error), false);
                                } else if (version.equals(current.informer.lastSyncResourceVersion())) {
                                    judge(current, probe, version, asked);
                                } else {
                                    suspect = null;
                                }
                            }
                        },
                        thread);
    }

    private void judge(Running current, ApiServer.Probe probe, String version, Instant asked) {
        boolean gone = probe.code() == HttpURLConnection.HTTP_GONE;
        if (gone || (probe.changed() && version.equals(suspect))) {
            trouble(Reason.SILENT, "its watch has missed changes");
            stopFor(Duration.ZERO);
        } else if (probe.changed()) {
            // The change may yet be on its way.
            suspect = version;
        } else if (probe.code() == HttpURLConnection.HTTP_OK) {
            suspect = null;
            scope.confirm(asked);
            recovered();
        } else {
            failed(current, probe.code(), "HTTP " + probe.code(), false);
        }
    }

    private void failed(Running current, int code, String why, boolean stopped) {
        if (code == HttpURLConnection.HTTP_NOT_FOUND
                && !target.kind().groupKind().group().isEmpty()) {
            stopFor(RETRY);
            scope.markAbsent();
            if (!"absent".equals(lastTrouble)) {
                LOG.info("The cluster does not serve {}; it will be picked up if it appears", target);
            }
            lastTrouble = "absent";
        } else if (code == HttpURLConnection.HTTP_FORBIDDEN) {
            stopFor(stopped && current.handler.hasListed() ? RETRY_AFTER_WASTED_LIST : RETRY);
            trouble(Reason.FORBIDDEN, "this account may not list and watch it");
        } else {
            // An informer that is still running takes its watch up where it left off, and then nothing is lost.
            if (stopped) {
                stopFor(RETRY);
            }
            trouble(Reason.UNREACHABLE, why);
        }
    }

    private void trouble(Reason reason, String why) {
        scope.fail(reason);
        String name = reason.name().toLowerCase(Locale.ROOT);
        countError.accept(name);
        if (!name.equals(lastTrouble)) {
            LOG.warn("Cannot follow {}: {}", target, why);
        }
        lastTrouble = name;
    }

    private void recovered() {
        if (lastTrouble != null) {
            LOG.info("Following {}", target);
        }
        lastTrouble = null;
    }

    private void stopFor(Duration time) {
        if (running != null) {
            running.handler.retire();
            running.informer.stop();
        }
        running = null;
        suspect = null;
        pause(time);
    }

    private void pause(Duration time) {
        notBeforeNanos = System.nanoTime() + time.toNanos();
    }

    private static int codeOf(Throwable error) {
        for (Throwable next = error; next != null; next = next.getCause()) {
            if (next instanceof KubernetesClientException refusal && refusal.getCode() > 0) {
                return refusal.getCode();
            }
        }
        return 0;
    }

    // Only an I/O error's message is safe to log: a parser's quotes the object, secrets and all.
    private static String describe(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (codeOf(error) > 0) {
            return "HTTP " + codeOf(error);
        }
        return root instanceof IOException
                ? Failure.rootMessage(error)
                : root.getClass().getSimpleName();
    }
}
