package io.podledger.aggregate.spans;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.Dates;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.Holder;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Ownership;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Supply;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Meta;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The spans of pods, claims and nodes. */
record HeldSpans(ClusterState cluster, SpanStore spans, Revisions revisions) {

    void apply(NamespaceState namespace, Delta.Held change) {
        Holder is = change.is();
        var thing = new SpanStore.Thing(namespace.name, change.was(), typeOf(change.kind()), change.uid());
        SpanStore.Kept open = change.was() == null ? null : spans.open(thing);
        if (open == null) {
            if (is != null) {
                begin(namespace, change, is);
            }
            return;
        }
        boolean goesOn = is != null && isSpanOf(open.stored(), is);
        if (is != null
                && is.holding().placed()
                && open.span().placedAt() == null
                && (goesOn || change.dates().placed() != null)) {
            place(namespace, open, is.holding().nodeClass(), change.dates().placed());
            open = requireNonNull(spans.open(thing));
        }
        if (is == null || is.holding().held().isEmpty()) {
            end(namespace, open, change.dates());
        } else if (!goesOn
                || (open.span().placedAt() != null) != is.holding().placed()
                || !Objects.equals(open.span().nodeClass(), classOf(is.holding()))) {
            if (!is.holding().application().equals(change.was())) {
                spans.end(namespace, open, cluster.now(), null);
            }
            Instant createdAt = open.span().createdAt();
            StoredSpan next = spanOf(namespace, change.kind(), is, is.holding().spanned());
            spans.start(namespace, open, next.as(next.span().with(draft -> draft.createdAt = createdAt)));
        }
    }

    /** Every partition has the nodes, and the first publishes them. */
    void apply(NamespaceState namespace, Delta.Supplied change) {
        if (cluster.position().partition() != 0) {
            return;
        }
        SpanStore.Kept open = spans.open(new SpanStore.Thing(namespace.name, null, Span.Type.NODE, change.uid()));
        StoredSpan next = spanOf(namespace, change);
        if (next == null && open != null) {
            spans.end(namespace, open, cluster.now(), null);
        } else if (next != null && (open == null || !SpanCheck.saysTheSame(open.span(), next.span()))) {
            spans.start(namespace, next);
            revisions.changed(next.span().since(), cluster.now());
        }
    }

    /** The guessed ends of an application's pods were no later than that of their run, if that was in the gap too. */
    void endGuesses(NamespaceState namespace, RunEntry run) {
        for (SpanStore.Kept kept : SpanStore.all(cluster.commit, StoreKeys.spans(namespace.name, run.application()))) {
            Span span = kept.span();
            Instant end = span.untilBy() == Span.Evidence.GUESSED && run.uid().equals(span.run())
                    ? endWith(run, span, requireNonNull(span.until()))
                    : null;
            if (end != null && end.isBefore(requireNonNull(span.until()))) {
                spans.end(namespace, kept, end, Span.Evidence.GUESSED);
                revisions.changed(namespace, run.application(), end, requireNonNull(span.until()));
            }
        }
    }

    /** As of now. */
    StoredSpan spanOf(NamespaceState namespace, GroupKind kind, Holder holder, Amount amount) {
        var span = new SpanDraft(typeOf(kind), namespace.name, amount, cluster.now());
        describe(span, holder.meta());
        Ownership.of(namespace.application(holder.holding().application())).give(span, holder.team(), holder.labels());
        String stated = holder.statedRun();
        span.run = stated == null ? span.run : stated;
        span.placedAt = holder.holding().placed() ? span.since : null;
        span.nodeClass = classOf(holder.holding());
        return new StoredSpan(span.build(), holder.labels(), stated != null);
    }

    @Nullable
    StoredSpan spanOf(NamespaceState namespace, Delta.Supplied change) {
        Meta node = change.node();
        Supply supply = change.supply();
        if (node == null || supply == null || cluster.position().partition() != 0) {
            return null;
        }
        Instant created = change.dates().created();
        var span = new SpanDraft(
                Span.Type.NODE, namespace.name, supply.allocatable(), requireNonNullElse(created, cluster.now()));
        describe(span, node);
        span.sinceBy = evidenceOf(created);
        span.placedAt = span.since;
        span.nodeClass = supply.nodeClass();
        return new StoredSpan(span.build(), Map.of(), false);
    }

    private void describe(SpanDraft span, Meta meta) {
        span.name = meta.name();
        span.uid = meta.uid();
        span.createdAt = requireNonNullElse(meta.creationTimestamp(), span.since);
        span.sinceOffset = cluster.position().offset();
    }

    private void begin(NamespaceState namespace, Delta.Held change, Holder holder) {
        Dates dates = change.dates();
        Instant created = dates.created();
        Instant ended = dates.ended();
        boolean holds = !holder.holding().held().isEmpty();
        if (!holds && (created == null || ended == null || dates.ran().isEmpty())) {
            return;
        }
        StoredSpan next = spanOf(
                namespace, change.kind(), holder, holds ? holder.holding().spanned() : dates.ran());
        if (created != null) {
            next = next.as(next.span().with(span -> {
                span.since = created;
                span.sinceBy = Span.Evidence.KUBERNETES;
                if (span.placedAt != null && dates.placed() != null) {
                    span.placedAt = Instants.later(created, dates.placed());
                    span.placedAtBy = Span.Evidence.KUBERNETES;
                }
                if (ended != null) {
                    span.end(ended, Span.Evidence.KUBERNETES);
                }
            }));
            revisions.changed(
                    namespace, holder.holding().application(), created, requireNonNullElse(ended, cluster.now()));
        }
        spans.start(namespace, next);
    }

    private void place(
            NamespaceState namespace, SpanStore.Kept open, @Nullable String nodeClass, @Nullable Instant dated) {
        Instant at = requireNonNullElse(dated, cluster.now());
        spans.revise(
                namespace,
                open,
                at,
                span -> !at.isBefore(span.untilOr(Instant.MAX))
                        ? span
                        : span.with(draft -> {
                            draft.placedAt = Instants.later(at, span.since());
                            draft.placedAtBy = evidenceOf(dated);
                            draft.nodeClass = nodeClass;
                            draft.placedAtOffset = cluster.position().offset();
                        }));
        revisions.changed(at, cluster.now());
    }

    private void end(NamespaceState namespace, SpanStore.Kept open, Dates dates) {
        Span span = open.span();
        Instant goneBy = dates.goneBy();
        Instant at = requireNonNullElse(dates.ended(), cluster.now());
        if (goneBy != null) {
            RunEntry run = span.run() == null ? null : cluster.commit.get(StoreKeys.run(namespace.name, span.run()));
            at = run == null ? goneBy : endWith(run, span, goneBy);
        }
        spans.end(namespace, open, at, goneBy != null ? Span.Evidence.GUESSED : evidenceOf(dates.ended()));
        revisions.changed(namespace, requireNonNull(span.application()), at, cluster.now());
    }

    private Instant endWith(RunEntry run, Span pod, Instant goneBy) {
        Instant ended = run.endedAt();
        boolean tells = ended != null
                && !ended.isBefore(pod.createdAt())
                && !ended.isBefore(cluster.progress.finalUntil())
                && cluster.gaps.hidPods(ended, goneBy);
        return tells ? Instants.earlier(requireNonNull(ended), goneBy) : goneBy;
    }

    private static boolean isSpanOf(StoredSpan stored, Holder holder) {
        Span span = stored.span();
        return holder.holding().application().equals(span.application())
                && holder.holding().spanned().equals(span.amount())
                && Objects.equals(holder.team(), Span.FROM_POD.equals(span.teamFrom()) ? span.team() : null)
                && holder.labels().equals(stored.ownLabels());
    }

    private static @Nullable String classOf(Holding holding) {
        return holding.placed() ? holding.nodeClass() : null;
    }

    private static Span.@Nullable Evidence evidenceOf(@Nullable Instant dated) {
        return dated == null ? null : Span.Evidence.KUBERNETES;
    }

    private static Span.Type typeOf(GroupKind kind) {
        return Kinds.has(kind, Trait.CLAIM) ? Span.Type.CLAIM : Span.Type.POD;
    }
}
