package io.podledger.aggregate.spans;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Ownership;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gives the spans of a tree to their owners as they now are. A team, a parent or a label holds from when it was given. An object or an
 * ancestor that was only not known yet holds for all the time that is not final. Where the log gives no UID, a span goes by name, to
 * whichever object has that at the time.
 */
record Reattribution(ClusterState cluster, SpanStore spans, Revisions revisions) {

    void apply(NamespaceState namespace, Delta.Reattributed change) {
        Instant finalUntil = cluster.progress.finalUntil();
        var owners = new HashMap<AppRef, Ownership>();
        List<SpanStore.Kept> tree = SpanStore.inTree(cluster.commit, namespace.name, change.application().name);
        // What had gone before the application came to be was a namesake's, unless its object is only seen late.
        Instant since = Instants.later(
                finalUntil, Instants.earlier(change.at(), change.application().since()));
        Set<SpanStore.Thing> things = tree.stream()
                .map(SpanStore.Kept::span)
                .filter(span -> !span.untilOr(Instant.MAX).isBefore(since) || hasBeenItsOwn(change, span))
                .map(span -> SpanStore.Thing.of(namespace.name, span))
                .collect(Collectors.toSet());
        for (SpanStore.Kept kept : tree) {
            Span span = kept.span();
            if (span.untilOr(Instant.MAX).isBefore(span.uid() == null ? since : finalUntil)
                    || !things.contains(SpanStore.Thing.of(namespace.name, span))) {
                continue;
            }
            Span wanted = owned(namespace, kept.stored(), owners);
            if (wanted.equals(span)) {
                continue;
            }
            List<Span> parts = List.of(span);
            if (isOnlyExtended(span.lineage(), wanted.lineage())) {
                parts = changedFrom(finalUntil, parts, draft -> {
                    draft.run = wanted.run();
                    draft.parents = wanted.parents();
                });
            }
            Instant from = Instants.later(finalUntil, takesEffect(namespace, change, span, wanted));
            parts = changedFrom(from, parts, draft -> {
                draft.run = wanted.run();
                draft.parents = wanted.parents();
                draft.parent = wanted.parent();
                draft.team = wanted.team();
                draft.teamFrom = wanted.teamFrom();
                draft.labels = wanted.labels();
                draft.queue = wanted.queue();
            });
            spans.replace(namespace, kept, parts);
            if (!Objects.equals(span.team(), wanted.team()) || !Objects.equals(span.parent(), wanted.parent())) {
                revisions.changed(Instants.later(from, span.since()), span.untilOr(cluster.now()));
            }
        }
    }

    /** It is no older than the event's object, and names no other as that application's. */
    private static boolean hasBeenItsOwn(Delta.Reattributed change, Span span) {
        ApplicationState application = change.application();
        return change.wasBornBy(span.createdAt())
                && span.lineage().stream()
                        .filter(owner -> owner.application().equals(application.name))
                        .allMatch(owner -> owner.run() == null || owner.run().equals(application.uid()));
    }

    /** By the nearest of its owners that still exists. */
    private static Span owned(NamespaceState namespace, StoredSpan stored, Map<AppRef, Ownership> owners) {
        Span span = stored.span();
        List<Span.Parent> was = span.lineage();
        int level = 0;
        while (level < was.size()
                && !namespace.application(was.get(level).application()).exists()) {
            level++;
        }
        if (level == was.size()) {
            return span;
        }
        Ownership owner =
                owners.computeIfAbsent(was.get(level).application(), name -> Ownership.of(namespace.application(name)));
        List<Span.Parent> gone = was.subList(0, level);
        var lineage = new ArrayList<>(gone);
        for (Span.Parent next : owner.lineage()) {
            Span.Parent former = lineage.size() < was.size() ? was.get(lineage.size()) : next;
            boolean stands = next.run() == null || (lineage.isEmpty() && stored.ownerStated());
            lineage.add(stands && former.application().equals(next.application()) ? former : next);
        }
        boolean namedBelow = Span.FROM_POD.equals(span.teamFrom())
                || gone.stream()
                        .anyMatch(one -> Ownership.nameOf(one.application()).equals(span.teamFrom()));
        return span.with(draft -> {
            if (gone.isEmpty()) {
                owner.give(draft, null, stored.ownLabels());
            } else {
                draft.labels = Tags.of(null, span.labels())
                        .orElse(Tags.of(null, owner.labels()))
                        .labels();
                draft.queue = span.queue() == null ? owner.queue() : span.queue();
            }
            draft.team = namedBelow ? span.team() : owner.team();
            draft.teamFrom = namedBelow ? span.teamFrom() : owner.teamFrom();
            draft.run = lineage.get(0).run();
            draft.parents = List.copyOf(lineage.subList(1, lineage.size()));
        });
    }

    private static boolean isOnlyExtended(List<Span.Parent> was, List<Span.Parent> is) {
        return was.size() <= is.size()
                && IntStream.range(0, was.size())
                        .allMatch(i -> was.get(i).application().equals(is.get(i).application())
                                && (was.get(i).run() == null || was.get(i).equals(is.get(i))));
    }

    /** No time is taken from a run that has been metered with it. */
    private Instant takesEffect(NamespaceState namespace, Delta.Reattributed change, Span span, Span wanted) {
        Instant from = change.wasBornBy(span.createdAt()) ? span.since() : change.at();
        List<Span.Parent> kept = wanted.lineage();
        for (Span.Parent former : span.lineage()) {
            if (former.run() != null && !kept.contains(former)) {
                RunEntry run = cluster.commit.get(StoreKeys.run(namespace.name, former.run()));
                from = Instants.later(from, run == null || run.endedAt() == null ? change.at() : run.endedAt());
            }
        }
        return from;
    }

    private static List<Span> changedFrom(Instant time, List<Span> parts, Consumer<SpanDraft> change) {
        var changed = new ArrayList<Span>();
        for (Span part : parts) {
            Span whole = part.with(change);
            if (!part.since().isBefore(time)) {
                changed.add(whole);
            } else if (whole.equals(part) || !time.isBefore(part.untilOr(Instant.MAX))) {
                changed.add(part);
            } else {
                changed.add(part.before(time));
                changed.add(whole.from(time));
            }
        }
        return changed;
    }
}
