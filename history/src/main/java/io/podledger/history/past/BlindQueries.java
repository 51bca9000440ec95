package io.podledger.history.past;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.Instants;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The times in which a cluster was not followed. Unlike the status, this has all of them, and each kind's own. */
public final class BlindQueries {

    private BlindQueries() {}

    /** The latest first. Kinds that were blind for the same whole seconds share a row. */
    public static Page<BlindTime.Period> intervals(
            ClusterPast cluster, @Nullable Instant since, @Nullable Instant until, Paging paging) {
        TimeRange.requireInOrder(requireNonNullElse(since, Instant.EPOCH), until);
        TimeRange range = new TimeRange(
                        requireNonNullElse(since, Instant.EPOCH), requireNonNullElse(until, Instant.MAX))
                .within(cluster.known());
        var rows = new HashMap<String, BlindTime.Period>();
        cluster.blindIntervals(range, kind -> true).stream()
                .collect(Collectors.groupingBy(BlindInterval::kind))
                .values()
                .forEach(ofOneKind -> BlindTime.of(ofOneKind)
                        .periods()
                        .forEach(period -> rows.merge(nameOf(period), period, BlindQueries::both)));
        return Page.merge(
                List.of(new Rows<>(
                        paging.pick(rows.entrySet().stream().map(row -> new Row<>(row.getKey(), row.getValue()))),
                        cluster.freshness(null),
                        (long) rows.size())),
                paging);
    }

    private static String nameOf(BlindTime.Period period) {
        return StoreKeys.descending(period.until().getEpochSecond()) + "/"
                + StoreKeys.descending(period.since().getEpochSecond());
    }

    private static BlindTime.Period both(BlindTime.Period one, BlindTime.Period other) {
        var kinds = new TreeSet<>(one.kinds());
        kinds.addAll(other.kinds());
        return new BlindTime.Period(
                Instants.earlier(one.since(), other.since()), Instants.later(one.until(), other.until()), kinds);
    }
}
