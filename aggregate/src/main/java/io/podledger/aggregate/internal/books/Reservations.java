package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.Vocabulary;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.ledger.internal.Decision;
import io.podledger.aggregate.ledger.internal.Decision.Outcome;
import io.podledger.aggregate.ledger.internal.Reservation;
import io.podledger.aggregate.store.Key;
import io.podledger.model.AppRef;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.event.Event;
import io.podledger.model.internal.fit.Hearing;
import io.podledger.model.quota.FitAnswer;
import io.podledger.model.rules.Declared;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides requests for room, in the namespace's order on the log. */
public final class Reservations {
    /** In one namespace at once. */
    static final int MOST = 1000;

    private static final Duration DECISIONS_KEPT = Duration.ofMinutes(5);

    private final ClusterBook books;
    private final ClusterState cluster;
    private final ObjectBook objects;

    public Reservations(ClusterBook books, ObjectBook objects) {
        this.books = books;
        this.cluster = books.cluster;
        this.objects = objects;
    }

    public void decide(Event.Request request) {
        NamespaceBook book = books.namespace(request.namespace());
        Decision decision;
        if (request instanceof Event.Release release) {
            decision = new Decision(
                    end(book, release.applications(), release.only()) ? Outcome.DONE : Outcome.NOT_FOUND, null, null);
        } else {
            decision = reserve(book, (Event.Reserve) request);
        }
        Key<Decision> key = StoreKeys.decision(book.name, request.id());
        if (cluster.commit.get(key) == null) {
            cluster.commit.putFinal(key, decision);
            cluster.timers.set(new Timer.Expire(cluster.now().plus(DECISIONS_KEPT), List.of(key.text())));
        }
    }

    public void lapse(Timer.Lapse timer) {
        end(books.namespace(timer.namespace()), timer.applications(), timer.request());
    }

    private Decision reserve(NamespaceBook book, Event.Reserve request) {
        boolean current = isCurrent(request);
        if (book.entry() == null || request.namespace().equals(Names.CLUSTER_SCOPE)) {
            return new Decision(current ? Outcome.NOT_FOUND : Outcome.CANNOT_TELL, null, null);
        }
        Hearing hearing = Judging.attempt(book, () -> new Hearing(StoredTenancy.of(book), request.manifests()))
                .orElse(null);
        if (hearing == null) {
            return new Decision(Outcome.CANNOT_TELL, null, null);
        }
        FitAnswer answer = current ? hearing.answer() : hearing.answer().doubted("the books are stale");
        if (answer.trial().verdict() != FitAnswer.Verdict.FITS) {
            return told(
                    answer.trial().verdict() == FitAnswer.Verdict.DOES_NOT_FIT ? Outcome.REFUSED : Outcome.CANNOT_TELL,
                    answer,
                    null);
        }
        List<Hearing.Share> shares = hearing.shares();
        long more = shares.stream()
                .filter(share -> book.application(nameOf(share)).reservation() == null)
                .count();
        if (book.reservations + more > MOST) {
            return told(
                    Outcome.REFUSED,
                    FitAnswer.refused("the namespace may have at most " + MOST + " reservations"),
                    null);
        }
        Journal journal = books.journal(book);
        if (book.admit(shares.stream().map(share -> share.claim().total()).toList(), shares.stream()
                                .flatMap(share -> share.claim().parts().stream())
                                .map(Declared.Part::podClass)
                                .toList())
                != null) {
            return told(Outcome.CANNOT_TELL, answer.doubted(Vocabulary.EXCEEDED.reason()), null);
        }
        Instant until = cluster.now().plusSeconds(request.ttlSeconds());
        shares.forEach(share -> journal.reserve(
                nameOf(share),
                new Reservation(
                        request.id(),
                        share.claim(),
                        share.objects(),
                        cluster.now(),
                        until,
                        request.by(),
                        objects.teamOf(share.manifest().meta()))));
        cluster.timers.set(new Timer.Lapse(
                until,
                request.namespace(),
                request.id(),
                shares.stream().map(Reservations::nameOf).toList()));
        return told(Outcome.DONE, answer, until);
    }

    /** By the request's own time, so that a replay finds the same. */
    private boolean isCurrent(Event.Request request) {
        return cluster.entry().phase() == ClusterEntry.Phase.OPEN
                && !cluster.entry().isRetired()
                && !cluster.hasUnread()
                && Duration.between(cluster.now(), request.observedAt()).abs().compareTo(Event.MAX_SILENCE) <= 0
                && cluster.entry().watches().values().stream().noneMatch(watch -> watch.outdates(request.namespace()));
    }

    /** Returns whether there was any. */
    private boolean end(NamespaceBook book, List<AppRef> applications, @Nullable String onlyOfRequest) {
        boolean found = false;
        for (AppRef application : applications) {
            Reservation held = book.application(application).reservation();
            if (held != null && (onlyOfRequest == null || onlyOfRequest.equals(held.id()))) {
                books.journal(book).reserve(application, null);
                found = true;
            }
        }
        return found;
    }

    private static AppRef nameOf(Hearing.Share share) {
        return AppRef.of(
                share.manifest().kind().coerced(), share.manifest().meta().name());
    }

    private static Decision told(Outcome outcome, FitAnswer answer, @Nullable Instant until) {
        return new Decision(outcome, new String(Json.write(answer), UTF_8), until);
    }
}
