package io.podledger.aggregate.spans;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.store.entry.TreeLink;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's spans that are open or not yet let go. Every change to one comes through {@link #replace}, which publishes the
 * difference: so nothing is ever added to make up for something.
 */
public final class SpanStore {

    /** What has spans, one after another. For an application's own, the id is empty. */
    record Thing(NamespaceKey namespace, @Nullable AppRef application, Span.Type type, String id) {

        static Thing of(NamespaceKey namespace, Span span) {
            return new Thing(
                    namespace,
                    span.application(),
                    span.type(),
                    requireNonNullElse(span.uid(), requireNonNullElse(span.name(), "")));
        }

        Key<StoredSpan> last() {
            return StoreKeys.spans(namespace, application).key(type.text() + "/" + id + ".");
        }

        Range<StoredSpan> earlier() {
            return StoreKeys.spans(namespace, application).under(type.text() + "/" + id + ".");
        }
    }

    /** A stored span, and where it is. */
    record Kept(Key<StoredSpan> key, StoredSpan stored) {

        Span span() {
            return stored.span();
        }
    }

    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final Instant publishedSince;
    private long closed;

    SpanStore(Namespaces namespaces) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        this.publishedSince = requireNonNullElse(cluster.commit.get(StoreKeys.spansSince(cluster.name)), Instant.EPOCH);
    }

    /** Its span that lasts, if it has one. */
    @Nullable
    Kept open(Thing thing) {
        Key<StoredSpan> key = thing.last();
        StoredSpan last = cluster.commit.get(key);
        return last == null || !last.span().isOpen() ? null : new Kept(key, last);
    }

    /** Begins a thing's next span, no sooner than its last has ended. That ends now if it was open. */
    void start(NamespaceState namespace, StoredSpan next) {
        start(namespace, null, next);
    }

    /** The same, where its open span may be at hand. */
    void start(NamespaceState namespace, @Nullable Kept open, StoredSpan next) {
        Thing thing = Thing.of(namespace.name, next.span());
        Key<StoredSpan> key = thing.last();
        StoredSpan last = open != null && open.key.equals(key) ? open.stored : cluster.commit.get(key);
        Span span = next.span();
        if (last != null) {
            Span ended = last.span().isOpen()
                    ? last.span().with(draft -> end(draft, next.span().since(), null))
                    : last.span();
            publish(namespace, last.span(), List.of(ended));
            keepEarlier(thing, last.as(ended));
            span = span.from(requireNonNull(ended.until()));
        }
        publish(namespace, null, List.of(span));
        cluster.commit.put(key, next.as(span));
    }

    /** Ends a thing's spans at a time, which may be before the last of them began. */
    void end(NamespaceState namespace, Kept last, Instant at, Span.@Nullable Evidence by) {
        revise(
                namespace,
                last,
                at,
                span -> span.untilOr(Instant.MAX).isBefore(at) ? span : span.with(draft -> end(draft, at, by)));
    }

    private void end(SpanDraft span, Instant at, Span.@Nullable Evidence by) {
        span.end(at, by);
        if (span.uid != null) {
            span.untilOffset = cluster.position().offset();
        }
    }

    /** Changes a thing's last span, and its earlier ones if the change reaches back to before that. */
    void revise(NamespaceState namespace, Kept last, Instant from, UnaryOperator<Span> change) {
        if (from.isBefore(last.span().since())) {
            for (Kept earlier :
                    all(cluster.commit, Thing.of(namespace.name, last.span()).earlier())) {
                replace(namespace, earlier, List.of(change.apply(earlier.span())));
            }
        }
        replace(namespace, last, List.of(change.apply(last.span())));
    }

    /** With parts that are in order, and of the same thing. */
    void replace(NamespaceState namespace, Kept kept, List<Span> parts) {
        if (parts.size() == 1 && parts.get(0).equals(kept.span())) {
            return;
        }
        publish(namespace, kept.span(), parts);
        Thing thing = Thing.of(namespace.name, kept.span());
        boolean isLast = kept.key.text().endsWith(".");
        if (isLast) {
            keep(kept.key, kept.stored.as(parts.get(parts.size() - 1)));
        } else {
            cluster.commit.delete(kept.key);
        }
        parts.subList(0, parts.size() - (isLast ? 1 : 0)).forEach(part -> keepEarlier(thing, kept.stored.as(part)));
    }

    /** Takes off what a span has from a time on. With nothing left, it no longer keeps its thing's next span from beginning then. */
    void cutShort(NamespaceState namespace, Kept kept, Instant at) {
        replace(namespace, kept, List.of(kept.span().before(at)));
        if (!kept.span().since().isBefore(at)) {
            cluster.commit.delete(kept.key);
        }
    }

    /** Lets go of the part of a span that is before a midnight. Returns how many days that was. */
    int cutAt(Kept kept, Instant midnight) {
        Span rest = kept.span().from(midnight);
        publish(
                namespaces.namespace(rest.namespace()),
                kept.span(),
                List.of(kept.span().before(midnight), rest));
        cluster.commit.delete(kept.key);
        Thing thing = Thing.of(new NamespaceKey(cluster.name, rest.namespace()), rest);
        cluster.commit.put(kept.key.text().endsWith(".") ? kept.key : keyOfEarlier(thing, rest), kept.stored.as(rest));
        return (int) Duration.between(kept.span().since(), midnight).toDays() + 1;
    }

    /** For a span that has ended, and that no news can change. */
    void publishOnce(Span span) {
        span.from(publishedSince).byDay().forEach(day -> cluster.commit.publishSpan(day.id(), day, false));
    }

    /** How many spans have ended since this was made. */
    long closed() {
        return closed;
    }

    /** Those of an application, and of all that are or have been its descendants. */
    static List<Kept> inTree(StoreReader store, NamespaceKey namespace, AppRef top) {
        var spans = new ArrayList<Kept>();
        var tree = new ArrayList<>(List.of(top));
        var seen = new HashSet<>(tree);
        for (int i = 0; i < tree.size(); i++) {
            spans.addAll(all(store, StoreKeys.spans(namespace, tree.get(i))));
            for (Row<TreeLink> link : store.rows(StoreKeys.links(namespace, tree.get(i)))) {
                if (seen.add(link.value().child())) {
                    tree.add(link.value().child());
                }
            }
        }
        return spans;
    }

    static List<Kept> all(StoreReader store, Range<StoredSpan> range) {
        return kept(range, store.rows(range));
    }

    static List<Kept> kept(Range<StoredSpan> range, List<Row<StoredSpan>> rows) {
        return rows.stream()
                .map(row -> new Kept(range.key(row.name()), row.value()))
                .toList();
    }

    /** No news revises what a node or a quota was, and no run is metered by it. */
    private void keepEarlier(Thing thing, StoredSpan earlier) {
        Span span = earlier.span();
        if (span.application() != null && span.since().isBefore(requireNonNull(span.until()))) {
            keep(keyOfEarlier(thing, span), earlier);
        }
    }

    private void keep(Key<StoredSpan> key, StoredSpan stored) {
        if (stored.span().isOpen()) {
            cluster.commit.put(key, stored);
        } else {
            cluster.commit.putFinal(key, stored);
        }
    }

    private static Key<StoredSpan> keyOfEarlier(Thing thing, Span span) {
        return thing.earlier().key(StoreKeys.ascending(span.since().toEpochMilli()));
    }

    private void publish(NamespaceState namespace, @Nullable Span was, List<Span> parts) {
        var before = new ArrayList<>(
                was == null ? List.<Span>of() : was.from(publishedSince).byDay());
        for (Span part : parts) {
            for (Span day : part.from(publishedSince).byDay()) {
                Span former = null;
                while (former == null
                        && !before.isEmpty()
                        && !before.get(0).since().isAfter(day.since())) {
                    Span next = before.remove(0);
                    if (next.since().equals(day.since())) {
                        former = next;
                    } else {
                        cluster.commit.publishSpan(next.id(), null, false);
                    }
                }
                if (!day.equals(former)) {
                    cluster.commit.publishSpan(day.id(), day, former == null);
                }
            }
        }
        before.forEach(gone -> cluster.commit.publishSpan(gone.id(), null, false));
        Span last = parts.get(parts.size() - 1);
        closed += last.isOpen() ? 0 : 1;
        TeamShareRow.move(namespace, was != null && was.isOpen() ? was : null, last.isOpen() ? last : null);
    }
}
