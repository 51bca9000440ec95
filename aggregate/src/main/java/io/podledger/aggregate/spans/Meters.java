package io.podledger.aggregate.spans;

import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.Meter;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.model.Instants;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.HashMap;
import java.util.TreeMap;

/** A run's meter is the sum of its spans, and of those of its descendants. */
public final class Meters {

    private Meters() {}

    /** Up to a time, from where it stands. */
    public static Meter read(StoreReader store, String cluster, RunEntry run, Instant until) {
        Meter meter = run.meter();
        var owner = new Span.Parent(run.application(), run.uid());
        Instant since = meter.since();
        Amount milliseconds = meter.milliseconds();
        var changes = new TreeMap<Instant, Amount>();
        // A pod that came and went within a millisecond was there all the same.
        var fleeting = new HashMap<Instant, Amount>();
        for (SpanStore.Kept kept :
                SpanStore.inTree(store, new NamespaceKey(cluster, run.namespace()), run.application())) {
            Span span = kept.span();
            Instant from = Instants.later(span.since(), meter.until());
            Instant to = Instants.earlier(span.untilOr(until), until);
            if (from.isAfter(to)
                    || (from.equals(to) && !from.equals(span.since()))
                    || !span.lineage().contains(owner)) {
                continue;
            }
            since = since == null ? from : Instants.earlier(since, from);
            if (span.type().holds()) {
                Amount amount = Billed.counted(span.amount());
                milliseconds = milliseconds.plus(amount.times(to.toEpochMilli() - from.toEpochMilli()));
                changes.merge(from, amount, Amount::plus);
                changes.merge(to, Amount.NONE.minus(amount), Amount::plus);
                fleeting.merge(from, from.equals(to) ? amount : Amount.NONE, Amount::plus);
            }
        }
        Amount held = Amount.NONE;
        Amount peak = meter.peak();
        for (var change : changes.entrySet()) {
            held = held.plus(change.getValue());
            peak = peak.max(held.plus(fleeting.getOrDefault(change.getKey(), Amount.NONE)));
        }
        return new Meter(since, Instants.later(until, meter.until()), milliseconds, peak);
    }
}
