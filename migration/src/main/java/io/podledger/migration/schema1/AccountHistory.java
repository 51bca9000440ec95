package io.podledger.migration.schema1;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.Instants;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads one account's history, a few segments at a time: a quota's can have millions of changes. */
record AccountHistory(StoreReader store, String cluster, Subject subject, Account account) {

    private static final int SEGMENTS_AT_ONCE = 40;

    /** The figures that stood for a time. */
    interface Visitor {
        void visit(Figures figures, TimeRange range);
    }

    /** Visits the start of a range, none being figures too. Returns the time up to which it has. */
    Instant read(TimeRange range, Visitor visitor) {
        List<Row<Account.Segment>> ended = store.rows(
                OldKeys.segments(cluster, subject),
                StoreKeys.ascending(range.since().toEpochMilli()),
                SEGMENTS_AT_ONCE);
        var steps = new TreeMap<>(Map.of(Instant.MIN, Figures.NONE));
        ended.forEach(row -> steps.putAll(row.value().steps()));
        Instant end = range.until();
        if (ended.size() == SEGMENTS_AT_ONCE) {
            end = Instants.earlier(
                    end,
                    Instant.ofEpochMilli(
                            Long.parseLong(ended.get(ended.size() - 1).name())));
        } else {
            steps.putAll(account.latest().steps());
        }
        for (TimeRange part : new TimeRange(range.since(), end).cutAt(steps.navigableKeySet())) {
            visitor.visit(requireNonNull(steps.floorEntry(part.since())).getValue(), part);
        }
        return end;
    }
}
