package io.podledger.ingest.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.ingest.Scope;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus.Reason;
import java.math.BigInteger;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one scope a copy of the cluster: it lists, and then watches. fabric8's informers do that too, but they ignore
 * Retry-After, and begin a list again for one page that is refused. All its methods run on the feed's one thread.
 */
final class Reflector {
    private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);

    private static final Duration AFTER_A_WASTED_LIST = Duration.ofSeconds(30);

    private static final Duration BETWEEN_DISCOVERIES = Duration.ofSeconds(2);

    /** What the reflectors of one feed share. */
    record Cluster(
            ApiServer server,
            Discovery discovery,
            InstantSource clock,
            Executor thread,
            BiConsumer<WatchTarget, Reason> countError) {}

    private final Cluster cluster;
    private final WatchTarget target;
    private final Scope scope;
    private final Backoff backoff = new Backoff();
    private final Probe probe = new Probe();
    private final Siblings siblings;
    private final ListCheck listCheck;
    private final Presence presence;
    private final Pager pager = new Pager(query -> get(query, ApiServer.LONG));

    private boolean asking;
    private boolean stopped;
    private boolean unanswered;

    /** The token for the next page, while a list is under way. */
    private @Nullable String nextPage;

    /** Absent until a list is whole. */
    private @Nullable String resourceVersion;

    private @Nullable OpenWatch watch;
    private volatile @Nullable String problem;

    Reflector(Cluster cluster, Siblings siblings, WatchTarget target, Scope scope) {
        this.siblings = siblings;
        this.listCheck = new ListCheck(scope, cluster.clock, query -> get(query, ApiServer.LONG), target::read);
        this.cluster = cluster;
        this.target = target;
        this.scope = scope;
        this.presence = new Presence(target);
    }

    WatchTarget target() {
        return target;
    }

    /** Why it is not being followed. Any thread may ask. */
    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    void tick() {
        if (asking || stopped) {
            return;
        } else if (watch != null) {
            check(watch);
        } else if (!backoff.isOver() || (unanswered && !siblings.mayTryAgain())) {
            return;
        } else if (presence.needsDiscovery()) {
            discover();
        } else if (resourceVersion == null) {
            listPage();
        } else {
            resume(resourceVersion);
        }
    }

    void stop() {
        stopped = true;
        closeWatch();
    }

    private void listPage() {
        if (nextPage == null) {
            presence.listBegun(!scope.isEmpty());
            scope.beginList();
            nextPage = "";
        }
        ask(pager.read(nextPage, item -> scope.put(target.read(item))), page -> listed(page.reply(), page.metadata()));
    }

    private void listed(Reply reply, JsonNode metadata) {
        if (!metadata.has("resourceVersion")) {
            failed(reply.isOk() ? Reply.unreadable() : reply);
            return;
        }
        answered(reply);
        problem = null;
        nextPage = metadata.path("continue").asText();
        if (nextPage.isEmpty()) {
            nextPage = null;
            presence.listEnded();
            scope.endList();
            listCheck.listed();
            open(metadata.path("resourceVersion").asText(), true);
        }
    }

    /** A watch from a version that the server has yet to reach gives no error, and nothing else. */
    private void resume(String from) {
        ask(get("limit=1", ApiServer.LONG), reply -> {
            String current = reply.json().at("/metadata/resourceVersion").asText();
            answered(reply);
            if (!reply.isOk()) {
                failed(reply);
            } else if ((current + from).matches("\\d+")
                    && !current.isEmpty()
                    && new BigInteger(current).compareTo(new BigInteger(from)) < 0) {
                LOG.warn(
                        "The API server has gone back, as after a restore from a backup, so {} is listed anew: had={} has={}",
                        target,
                        from,
                        current);
                resourceVersion = null;
            } else {
                open(from, false);
            }
        });
    }

    private void open(String from, boolean justListed) {
        resourceVersion = from;
        var opened = new OpenWatch(cluster.server, target, presence.served(), from, scope, cluster.clock);
        watch = opened;
        var unused = opened.ended()
                .thenAcceptAsync(
                        reply -> {
                            if (opened.equals(watch)) {
                                if (reply.code() == 0
                                        && probe.hasVouched()
                                        && probe.unproven(opened).compareTo(Event.MAX_SILENCE) > 0) {
                                    // It may have been dead for all that time.
                                    trouble(Reason.UNREACHABLE, reply.why(), opened);
                                }
                                closeWatch();
                                // A stream that ends or breaks is routine. If the server is away, the next request
                                // tells.
                                if (reply.isOk() || reply.code() == 0) {
                                    backoff.after(Reply.ofCode(0));
                                } else {
                                    failed(reply);
                                }
                                if (justListed && reply.code() == HttpURLConnection.HTTP_FORBIDDEN) {
                                    backoff.pause(AFTER_A_WASTED_LIST);
                                }
                            }
                        },
                        cluster.thread);
    }

    private void check(OpenWatch open) {
        Instant now = cluster.clock.instant().truncatedTo(ChronoUnit.MILLIS);
        Instant wrongSince = listCheck.tick().orElse(null);
        if (wrongSince != null) {
            LOG.warn(
                    "A list has what the watch never told, as after a restore from a backup, so {} is listed anew",
                    target);
            closeWatch();
            troubleSince(wrongSince, Reason.SILENT, "its watch has missed changes");
            resourceVersion = null;
        } else if (probe.vouchesFor(open)) {
            scope.confirm(now);
        } else if (probe.isDue(
                problem != null
                        ? Event.MAX_SILENCE
                        : Duration.between(requireNonNullElse(scope.confirmedAt(), Instant.EPOCH), now)
                                .abs())) {
            if (leavesItToSiblings(open)) {
                return;
            }
            String from = open.resourceVersion();
            ask(get(OpenWatch.query(from, 1), ApiServer.SHORT).thenApply(Probe::outcomeOf), reply -> {
                if (open.equals(watch)) {
                    probed(probe.judge(reply, from, open), reply, now, open);
                }
            });
        }
    }

    private boolean leavesItToSiblings(OpenWatch open) {
        Instant confirmed = scope.confirmedAt();
        if (problem != null || confirmed == null || probe.isInDoubt() || !siblings.mayVouch(probe.unproven(open))) {
            return false;
        } else if (siblings.soundAt().isAfter(confirmed)) {
            probe.vouch();
            scope.confirm(siblings.soundAt());
            return true;
        }
        return !siblings.takeTurn();
    }

    private void probed(Probe.Finding finding, Reply reply, Instant asked, OpenWatch open) {
        if (problem == null || finding == Probe.Finding.SOUND) {
            siblings.probed(finding == Probe.Finding.SOUND, asked);
        }
        switch (finding) {
            case SOUND -> {
                scope.confirm(asked);
                backoff.reset();
                problem = null;
            }
            case UNDECIDED -> {
                if (reply.isOk()) {
                    problem = null;
                } else if (reply.code() == Reply.TOO_MANY_REQUESTS && !probe.vouchesFor(open)) {
                    trouble(Reason.SILENT, reply.why(), open);
                }
            }
            case MISSED_CHANGES -> {
                trouble(Reason.SILENT, "its watch has missed changes", open);
                // Resumed from where it was, it brings even what came and went. If that is too long ago, the server
                // says so.
                closeWatch();
            }
            case FAILED -> {
                // The watch itself may be sound, but nothing can tell.
                trouble(
                        reply.code() == HttpURLConnection.HTTP_FORBIDDEN ? Reason.FORBIDDEN : Reason.UNREACHABLE,
                        reply.why(),
                        open);
            }
        }
    }

    private void answered(Reply reply) {
        unanswered = reply.code() == 0;
        siblings.answered(reply);
    }

    private void failed(Reply reply) {
        answered(reply);
        backoff.after(reply);
        if (reply.code() == Reply.TOO_MANY_REQUESTS) {
            // A list goes on from its page. A scope that is kept waiting goes stale by itself.
            problem = reply.why();
            cluster.countError.accept(target, Reason.UNREACHABLE);
            return;
        }
        nextPage = null;
        if (reply.code() == HttpURLConnection.HTTP_GONE) {
            resourceVersion = null;
        } else if (reply.code() == HttpURLConnection.HTTP_NOT_FOUND
                && !target.kind().groupKind().group().isEmpty()) {
            presence.notFound(!scope.isEmpty());
            discover();
        } else {
            trouble(
                    reply.code() == HttpURLConnection.HTTP_FORBIDDEN ? Reason.FORBIDDEN : Reason.UNREACHABLE,
                    reply.why(),
                    null);
        }
    }

    private void discover() {
        ask(cluster.discovery.find(target.kind()), answer -> discovered(presence.judge(answer)));
    }

    private void discovered(Presence.Finding finding) {
        switch (finding) {
            case GO_ON -> {}
            case OTHER_VERSION -> resourceVersion = null;
            case SERVED -> trouble(Reason.UNREACHABLE, "HTTP 404, though the cluster serves it", null);
            case UNKNOWN -> doubt("HTTP 404, and no word on whether the cluster serves it");
            case NO_NEWS -> backoff.pause(BETWEEN_DISCOVERIES);
            case LAPSED -> doubt("the cluster has stopped serving it");
            case ABSENT -> markAbsent(BETWEEN_DISCOVERIES);
            case TAKEN_FOR_ABSENT -> markAbsent(AFTER_A_WASTED_LIST);
        }
    }

    private void doubt(String why) {
        trouble(Reason.UNREACHABLE, why, null);
        backoff.pause(BETWEEN_DISCOVERIES);
    }

    private void markAbsent(Duration untilAskedAgain) {
        problem = null;
        resourceVersion = null;
        scope.markAbsent();
        backoff.pause(untilAskedAgain);
    }

    private void trouble(Reason reason, String why, @Nullable OpenWatch doubted) {
        troubleSince(
                doubted != null && probe.hasVouched()
                        ? cluster.clock.instant().minus(probe.unproven(doubted))
                        : Instant.MAX,
                reason,
                why);
    }

    private void troubleSince(Instant doubtedSince, Reason reason, String why) {
        scope.fail(reason, doubtedSince.truncatedTo(ChronoUnit.MILLIS));
        cluster.countError.accept(target, reason);
        problem = why;
    }

    private void closeWatch() {
        if (watch != null) {
            if (!watch.hasHadItsTime()) {
                listCheck.interrupted();
            }
            resourceVersion = watch.close();
            watch = null;
        }
    }

    private CompletableFuture<Reply> get(String query, Duration patience) {
        return cluster.server.get(target.url(presence.served(), query), patience);
    }

    private <T> void ask(CompletableFuture<T> question, Consumer<T> then) {
        asking = true;
        var unused = question.whenComplete((answer, bug) -> cluster.thread.execute(() -> {
            asking = false;
            if (bug != null) {
                throw new IllegalStateException(bug);
            } else if (!stopped) {
                then.accept(answer);
                tick();
            }
        }));
    }
}
