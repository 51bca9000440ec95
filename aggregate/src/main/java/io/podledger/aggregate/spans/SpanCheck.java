package io.podledger.aggregate.spans;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** For a recount: sets a namespace's open spans, from now on, to what its objects give. */
record SpanCheck(SpanStore spans, HeldSpans held, DeclaredSpans declared) {

    /** Whether two spans add the same to the same figures. */
    static boolean saysTheSame(Span one, Span other) {
        return one.amount().equals(other.amount())
                && (one.placedAt() == null) == (other.placedAt() == null)
                && Objects.equals(one.nodeClass(), other.nodeClass())
                && Objects.equals(one.team(), other.team());
    }

    private static boolean hasTheSameOwners(Span one, Span other) {
        return one.lineage().equals(other.lineage()) && Objects.equals(one.parent(), other.parent());
    }

    void run(NamespaceState namespace, List<Delta> present) {
        Commit store = namespace.cluster.commit;
        Range<StoredSpan> all = StoreKeys.spans(namespace.cluster.name).under(namespace.name.namespace());
        var found = new LinkedHashMap<Key<StoredSpan>, SpanStore.Kept>();
        SpanStore.kept(
                        all,
                        store.rows(
                                all,
                                null,
                                Integer.MAX_VALUE,
                                stored -> stored.span().isOpen()))
                .forEach(kept -> found.put(kept.key(), kept));
        var open = new ArrayList<Span>();
        boolean sound = true;
        // In sound books a span may rightly have owners that have since gone.
        boolean repaired = namespace.isFoundWrong();
        for (StoredSpan wanted :
                present.stream().flatMap(delta -> spansOf(namespace, delta)).toList()) {
            SpanStore.Kept kept = found.remove(
                    SpanStore.Thing.of(namespace.name, wanted.span()).last());
            if (kept == null
                    || !saysTheSame(kept.span(), wanted.span())
                    || (repaired && !hasTheSameOwners(kept.span(), wanted.span()))) {
                sound = false;
                spans.start(namespace, wanted);
            }
            open.add(wanted.span());
        }
        for (SpanStore.Kept stray : found.values()) {
            if (stray.span().type() != Span.Type.QUOTA
                    || !namespace.quotas().containsKey(stray.span().name())) {
                sound = false;
                spans.end(namespace, stray, namespace.cluster.now(), null);
            }
        }
        namespace.quotaStates.clear();
        if (TeamShareRow.setToSumsOf(namespace, open) || !sound) {
            namespace.foundWrong("spans");
            reopen(namespace, all);
        }
    }

    /** The topic may have open spans that the store has lost, and whose ids nobody knows. So all end now, and the true ones begin again. */
    private void reopen(NamespaceState namespace, Range<StoredSpan> all) {
        Commit store = namespace.cluster.commit;
        Instant now = namespace.cluster.now();
        store.publish(new ControlRecord.Reopened(namespace.cluster.name, namespace.name.namespace(), now));
        for (Row<StoredSpan> row : store.rows(
                all,
                null,
                Integer.MAX_VALUE,
                stored -> stored.span().isOpen() && stored.span().since().isBefore(now))) {
            spans.start(namespace, row.value().as(row.value().span().from(now)));
        }
    }

    private Stream<StoredSpan> spansOf(NamespaceState namespace, Delta delta) {
        if (delta instanceof Delta.Held pod
                && pod.is() != null
                && !pod.is().holding().held().isEmpty()) {
            return Stream.of(held.spanOf(
                    namespace, pod.kind(), pod.is(), pod.is().holding().spanned()));
        } else if (delta instanceof Delta.Supplied node) {
            return Stream.ofNullable(held.spanOf(namespace, node));
        }
        return delta instanceof Delta.Declares application
                ? declared.spansOf(application.application(), application.is()).stream()
                : Stream.empty();
    }
}
