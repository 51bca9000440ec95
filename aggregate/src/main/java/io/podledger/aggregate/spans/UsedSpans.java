package io.podledger.aggregate.spans;

import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.Instants;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.MeanUse;
import io.podledger.model.span.Span;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The spans of measured use. They are published once and never stored, so that no other figure can depend on them. */
record UsedSpans(ClusterState cluster, SpanStore spans) {
    private static final BigInteger NANOS_IN_A_MILLI = BigInteger.valueOf(1_000_000);

    /** Pods that have the same owners, and were sampled over the same time, share a span. */
    void publish(Event.Used event) {
        var namespace = new NamespaceKey(cluster.name, event.namespace());
        var alike = new LinkedHashMap<Span, List<MeanUse>>();
        for (MeanUse pod : event.pods()) {
            StoredSpan held = cluster.commit.get(
                    new SpanStore.Thing(namespace, pod.application(), Span.Type.POD, pod.uid()).last());
            if (held != null && !pod.until().isAfter(cluster.now())) {
                alike.computeIfAbsent(ownersOf(held.span(), pod), span -> new ArrayList<>())
                        .add(pod);
            }
        }
        alike.forEach((owners, pods) -> spans.publishOnce(owners.with(span -> {
            span.uid = pods.get(0).uid();
            span.amount = sumOf(pods);
        })));
    }

    private static Span ownersOf(Span held, MeanUse pod) {
        return held.with(span -> {
            span.type = Span.Type.USED;
            span.name = null;
            span.uid = null;
            span.amount = Amount.NONE;
            span.createdAt = pod.since();
            span.since = pod.since();
            span.placedAt = pod.since();
            span.sinceBy = null;
            span.placedAtBy = null;
            span.sinceOffset = null;
            span.placedAtOffset = null;
            span.end(Instants.earlier(pod.until(), held.untilOr(pod.until())), null);
        });
    }

    private static Amount sumOf(List<MeanUse> pods) {
        BigInteger nanocores = sum(pods, MeanUse::nanocores);
        return Amount.of(Map.of(
                Amount.CPU,
                nanocores.add(NANOS_IN_A_MILLI.shiftRight(1)).divide(NANOS_IN_A_MILLI),
                Amount.MEMORY,
                sum(pods, MeanUse::bytes),
                Span.SAMPLED,
                BigInteger.valueOf(1000L * pods.size())));
    }

    private static BigInteger sum(List<MeanUse> pods, ToLongFunction<MeanUse> figure) {
        return pods.stream().mapToLong(figure).mapToObj(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add);
    }
}
