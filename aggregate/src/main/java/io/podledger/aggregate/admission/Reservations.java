package io.podledger.aggregate.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.live.ChangeSet;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.Tagging;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.aggregate.store.entry.Decision.Outcome;
import io.podledger.aggregate.store.entry.Reservation;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.store.entry.UsedNames;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Declared;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides requests for room, in the namespace's order on the log. */
public final class Reservations {
    /** In one namespace at once. */
    static final int MOST = 1000;

    private static final Duration DECISIONS_KEPT = Duration.ofMinutes(5);

    private final Namespaces namespaces;
    private final ClusterState cluster;

    public Reservations(Namespaces namespaces) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
    }

    public void decide(Event.Request request) {
        NamespaceState namespace = namespaces.namespace(request.namespace());
        Decision decision;
        if (request instanceof Event.Release release) {
            decision = new Decision(
                    end(namespace, release.applications(), release.only()) ? Outcome.DONE : Outcome.NOT_FOUND,
                    null,
                    null);
        } else {
            decision = reserve(namespace, (Event.Reserve) request);
        }
        Key<Decision> key = StoreKeys.decision(namespace.name, request.id());
        if (cluster.commit.get(key) == null) {
            cluster.commit.putFinal(key, decision);
            cluster.timers.set(new Timer.Expire(cluster.now().plus(DECISIONS_KEPT), List.of(key.text())));
        }
    }

    public void lapse(Timer.Lapse timer) {
        end(namespaces.namespace(timer.namespace()), timer.applications(), timer.request());
    }

    private Decision reserve(NamespaceState namespace, Event.Reserve request) {
        boolean current = isCurrent(request);
        if (namespace.entry() == null || request.namespace().equals(Names.CLUSTER_SCOPE)) {
            return new Decision(current ? Outcome.NOT_FOUND : Outcome.CANNOT_TELL, null, null);
        }
        FitCheck check = GuardedCheck.attempt(
                        namespace, () -> judge(StoredAdmissionContext.of(namespace), request.manifests()))
                .orElse(null);
        if (check == null) {
            return new Decision(Outcome.CANNOT_TELL, null, null);
        }
        FitAnswer judged = BudgetCheck.refusal(
                        request.spent(), StoredAdmissionContext.of(namespace), request.manifests())
                .orElse(check.answer());
        FitAnswer answer = current ? judged : judged.doubted("the books are stale");
        if (answer.trial().verdict() != FitAnswer.Verdict.FITS) {
            return told(
                    answer.trial().verdict() == FitAnswer.Verdict.DOES_NOT_FIT ? Outcome.REFUSED : Outcome.CANNOT_TELL,
                    answer,
                    null);
        }
        List<FitCheck.Share> shares = check.shares();
        long more = shares.stream()
                .filter(share -> namespace.application(nameOf(share)).reservation() == null)
                .count();
        if (namespace.reservations + more > MOST) {
            return told(
                    Outcome.REFUSED,
                    FitAnswer.refused("the namespace may have at most " + MOST + " reservations"),
                    null);
        }
        ChangeSet changes = namespaces.changesTo(namespace);
        if (namespace.admit(
                        shares.stream().map(share -> share.declared().total()).toList(),
                        shares.stream()
                                .flatMap(share -> share.declared().parts().stream())
                                .map(Declared.Part::podClass)
                                .toList())
                != null) {
            return told(Outcome.CANNOT_TELL, answer.doubted(UsedNames.EXCEEDED.reason()), null);
        }
        Instant until = cluster.now().plusSeconds(request.ttlSeconds());
        shares.forEach(share -> changes.reserve(
                nameOf(share),
                new Reservation(
                        request.id(),
                        share.declared(),
                        share.objects(),
                        cluster.now(),
                        until,
                        request.by(),
                        Tagging.statedBy(share.manifest().meta(), cluster).team())));
        cluster.timers.set(new Timer.Lapse(
                until,
                request.namespace(),
                request.id(),
                shares.stream().map(Reservations::nameOf).toList()));
        return told(Outcome.DONE, answer, until);
    }

    /** A caller must not gain room by a quota that they only say they will apply. */
    private static FitCheck judge(AdmissionContext namespace, List<KubeObject> manifests) {
        List<KubeObject> withoutQuotas = manifests.stream()
                .filter(one -> !one.kind().equals(GroupKind.QUOTA))
                .toList();
        var asInstalled = new FitCheck(namespace, manifests);
        return asInstalled.answer().fits() && withoutQuotas.size() < manifests.size()
                ? new FitCheck(namespace, withoutQuotas)
                : asInstalled;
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
    private boolean end(NamespaceState namespace, List<AppRef> applications, @Nullable String onlyOfRequest) {
        boolean found = false;
        for (AppRef application : applications) {
            Reservation held = namespace.application(application).reservation();
            if (held != null && (onlyOfRequest == null || onlyOfRequest.equals(held.id()))) {
                namespaces.changesTo(namespace).reserve(application, null);
                found = true;
            }
        }
        return found;
    }

    private static AppRef nameOf(FitCheck.Share share) {
        return AppRef.of(
                share.manifest().kind().coerced(), share.manifest().meta().name());
    }

    private static Decision told(Outcome outcome, FitAnswer answer, @Nullable Instant until) {
        return new Decision(outcome, new String(Json.write(answer), UTF_8), until);
    }
}
