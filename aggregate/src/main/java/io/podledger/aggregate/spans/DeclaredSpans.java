package io.podledger.aggregate.spans;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Ownership;
import io.podledger.aggregate.live.Unstarted;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The spans of what applications declare, and have yet to create. */
record DeclaredSpans(ClusterState cluster, SpanStore spans, Revisions revisions) {

    private static final List<Span.Type> TYPES =
            List.of(Span.Type.DECLARED, Span.Type.UNSTARTED, Span.Type.RECURRING, Span.Type.ASKED);

    void apply(Delta.Declares change) {
        for (Span.Type type : TYPES) {
            if (!amountOf(type, change.was()).equals(amountOf(type, change.is()))
                    || !Objects.equals(change.was().team(), change.is().team())) {
                follow(change.application(), type, change.is());
            }
        }
    }

    void apply(Delta.DeclaredBefore late) {
        ApplicationState application = late.application();
        for (Span.Type type : List.of(Span.Type.DECLARED, Span.Type.RECURRING)) {
            Amount amount = type == Span.Type.DECLARED ? late.declared() : late.recurring();
            if (!amount.isEmpty() && late.since().isBefore(late.until())) {
                SpanDraft span = draft(application, type, amount, late.since(), null);
                span.sinceBy = Span.Evidence.KUBERNETES;
                if (late.until().isBefore(cluster.now())) {
                    span.end(late.until(), Span.Evidence.KUBERNETES);
                }
                spans.start(application.namespace(), stored(span.build()));
                revisions.changed(application.namespace(), application.name, late.since(), late.until());
            }
        }
    }

    void apply(NamespaceState namespace, Delta.DeclarationEnded ended) {
        for (Span.Type type : List.of(Span.Type.DECLARED, Span.Type.ASKED)) {
            endAt(namespace, ended.application(), type, ended.at());
        }
        revisions.changed(namespace, ended.application(), ended.at(), cluster.now());
    }

    /** Has its open spans say what it declares now. */
    void follow(ApplicationState application) {
        Unstarted now = Unstarted.of(application.exists() ? application.snapshot() : null);
        TYPES.forEach(type -> follow(application, type, now));
    }

    /** As of now. */
    List<StoredSpan> spansOf(ApplicationState application, Unstarted now) {
        return TYPES.stream()
                .filter(type -> !amountOf(type, now).isEmpty())
                .map(type -> spanOf(application, type, now))
                .toList();
    }

    /** Works out anew what it had yet to create from a time on: what it declared at each instant, beyond what its pods held. */
    void rework(ApplicationState application, Instant since) {
        NamespaceState namespace = application.namespace();
        var changes = new TreeMap<Instant, Amount>();
        var declared = new TreeMap<Instant, Span>();
        for (SpanStore.Kept kept : SpanStore.all(cluster.commit, StoreKeys.spans(namespace.name, application.name))) {
            Span span = kept.span().from(since).before(cluster.now());
            Instant until = requireNonNull(span.until());
            if (span.since().isBefore(until) && span.type().holds()) {
                changes.merge(span.since(), span.amount(), Amount::plus);
                changes.merge(until, Amount.NONE.minus(span.amount()), Amount::plus);
            } else if (span.since().isBefore(until) && span.type() == Span.Type.DECLARED) {
                declared.put(span.since(), span);
                changes.putIfAbsent(span.since(), Amount.NONE);
                changes.putIfAbsent(until, Amount.NONE);
            }
        }
        endAt(namespace, application.name, Span.Type.UNSTARTED, since);
        Amount held = Amount.NONE;
        for (var change : changes.headMap(cluster.now()).entrySet()) {
            Instant from = change.getKey();
            held = held.plus(change.getValue());
            Map.Entry<Instant, Span> standing = declared.floorEntry(from);
            Amount lacking =
                    standing == null || !from.isBefore(standing.getValue().until())
                            ? Amount.NONE
                            : standing.getValue().amount().beyond(held);
            if (standing != null && !lacking.isEmpty()) {
                spans.start(
                        namespace,
                        stored(standing.getValue()
                                .from(from)
                                .before(requireNonNull(changes.higherKey(from)))
                                .with(span -> {
                                    span.type = Span.Type.UNSTARTED;
                                    span.amount = lacking;
                                })));
            }
        }
        follow(application, Span.Type.UNSTARTED, Unstarted.of(application.exists() ? application.snapshot() : null));
    }

    /** Also those of its spans that have ended, and later than that. */
    private void endAt(NamespaceState namespace, AppRef application, Span.Type type, Instant at) {
        for (SpanStore.Kept kept : SpanStore.all(
                cluster.commit, StoreKeys.spans(namespace.name, application).under(type.text()))) {
            if (at.isBefore(kept.span().untilOr(Instant.MAX))) {
                spans.cutShort(namespace, kept, at);
            }
        }
    }

    private void follow(ApplicationState application, Span.Type type, Unstarted now) {
        NamespaceState namespace = application.namespace();
        SpanStore.Kept open = spans.open(new SpanStore.Thing(namespace.name, application.name, type, ""));
        if (!amountOf(type, now).isEmpty()) {
            StoredSpan next = spanOf(application, type, now);
            if (open == null || !SpanCheck.saysTheSame(open.span(), next.span())) {
                spans.start(namespace, open, next);
            }
        } else if (open != null) {
            spans.end(namespace, open, cluster.now(), null);
        }
    }

    private StoredSpan spanOf(ApplicationState application, Span.Type type, Unstarted now) {
        // An application's own object names its team for all its spans, and a reservation only for these.
        return stored(draft(
                        application,
                        type,
                        amountOf(type, now),
                        cluster.now(),
                        application.isDefined() ? null : now.team())
                .build());
    }

    private static SpanDraft draft(
            ApplicationState application, Span.Type type, Amount amount, Instant since, @Nullable String team) {
        var span = new SpanDraft(type, application.namespace().name, amount, since);
        span.createdAt = application.since();
        Ownership.of(application).give(span, team, Map.of());
        return span;
    }

    private static StoredSpan stored(Span span) {
        return new StoredSpan(span, Map.of(), false);
    }

    private static Amount amountOf(Span.Type type, Unstarted part) {
        return switch (type) {
            case DECLARED -> part.figures().declared();
            case RECURRING -> part.figures().recurring();
            case ASKED -> part.asked();
            default -> part.figures().committed();
        };
    }
}
