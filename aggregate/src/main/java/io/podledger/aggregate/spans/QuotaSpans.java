package io.podledger.aggregate.spans;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.amount.Amount;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.span.QuotaState;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import java.util.Map;

/** The spans of quotas. It must follow the namespace's totals. */
record QuotaSpans(ClusterState cluster, SpanStore spans) {

    void follow(NamespaceState namespace) {
        NamespaceEntry entry = namespace.quotas().isEmpty() ? null : namespace.entry();
        if (entry == null) {
            return;
        }
        QuotaUse use = entry.wholeUse();
        namespace.quotas().forEach((name, terms) -> {
            QuotaState state = QuotaState.of(terms, entry.counted(), use, entry.figures());
            if (!state.equals(namespace.quotaStates.put(name, state))) {
                follow(namespace, name, state);
            }
        });
    }

    void remove(NamespaceState namespace, String name) {
        namespace.quotaStates.remove(name);
        SpanStore.Kept open = spans.open(thing(namespace, name));
        if (open != null) {
            spans.end(namespace, open, cluster.now(), null);
        }
    }

    private void follow(NamespaceState namespace, String name, QuotaState state) {
        SpanStore.Kept open = spans.open(thing(namespace, name));
        if (open == null || !state.equals(open.span().quota())) {
            QuotaState last = open == null ? null : open.span().quota();
            Amount hard =
                    last != null && last.terms().hard().equals(state.terms().hard())
                            ? requireNonNull(open).span().amount()
                            : state.hard();
            var span = new SpanDraft(Span.Type.QUOTA, namespace.name, hard, cluster.now());
            span.name = name;
            span.createdAt = open == null ? cluster.now() : open.span().createdAt();
            span.quota = state;
            spans.start(namespace, open, new StoredSpan(span.build(), Map.of(), false));
        }
    }

    private static SpanStore.Thing thing(NamespaceState namespace, String name) {
        return new SpanStore.Thing(namespace.name, null, Span.Type.QUOTA, name);
    }
}
