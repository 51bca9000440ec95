package io.podledger.history.past;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.table.Columns;
import io.podledger.history.table.SpanTable;
import io.podledger.history.table.Sql;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What happened in a namespace between two instants. A tree is one application here, so that what a parent hands to its child is no change. */
public final class ChangeQueries {
    public enum Order {
        TIME,
        LATEST,
        CPU,
        MEMORY
    }

    public enum Verb {
        STARTED,
        GREW,
        SHRANK,
        ENDED,
        CHANGED
    }

    /**
     * Its amounts are differences.
     *
     * @param hard for a quota
     * @param blind it is in a blind interval, so its time is Kubernetes' own, or that at which it was found
     */
    public record Change(
            Instant at,
            @JsonUnwrapped AppRef application,
            Verb change,
            Amount held,
            Amount committed,
            @Nullable Amount hard,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean blind) {}

    public record Difference(long changes, Amount held, Amount committed) {}

    /** {@code total} is of all pages. It is partial if it covers less than was asked for. */
    public record Changes(
            String cluster,
            String namespace,
            @JsonUnwrapped TimeRange range,
            boolean partial,
            @JsonUnwrapped Page<Change> page,
            Difference total,
            List<BlindTime.Period> blindIntervals) {}

    /** So many spans of one amount began, or ended. */
    private record Edge(String owner, long time, Span.Type type, Amount amount, long count) {}

    /** What an application holds, or a quota allows. */
    private record Standing(Figures figures, long quotas, Amount hard) {
        static final Standing NONE = new Standing(Figures.NONE, 0, Amount.NONE);

        Standing plus(Edge edge) {
            Amount more = edge.amount.times(edge.count);
            return edge.type == Span.Type.QUOTA
                    ? new Standing(figures, quotas + edge.count, hard.plus(more))
                    : new Standing(figures.plus(edge.type.figuresOf(more, false)), quotas, hard);
        }
    }

    private final Order order;
    private final Paging paging;
    private final List<BlindTime.Period> blind;

    /** Only as many as the page takes, however many there are. */
    private final TreeMap<String, Change> first = new TreeMap<>();

    private Difference total = new Difference(0, Amount.NONE, Amount.NONE);

    private ChangeQueries(Order order, Paging paging, List<BlindTime.Period> blind) {
        this.order = order;
        this.paging = paging;
        this.blind = blind;
    }

    /** Those after {@code since}, up to and including {@code until}: what stands at an instant has that instant's changes. */
    public static Changes changes(
            Past past, NamespaceKey key, Instant since, @Nullable Instant until, Order order, Paging paging) {
        TimeRange.requireInOrder(since, until);
        ClusterPast cluster = past.of(key);
        TimeRange known = cluster.known();
        var asked = new TimeRange(since, requireNonNullElse(until, known.until()));
        TimeRange range = asked.within(known);
        if (range.since().isAfter(range.until())) {
            cluster.requireKnown(asked.until().isBefore(known.since()) ? asked.until() : since);
        }
        var found = new ChangeQueries(
                order, paging, cluster.blind(range, Basis.COMMITTED::restsOn).periods());
        found.read(past, key, range);
        var rows = new Rows<>(
                found.first.entrySet().stream()
                        .map(row -> new Row<>(row.getKey(), row.getValue()))
                        .toList(),
                cluster.freshness(key.namespace()));
        return new Changes(
                key.cluster(),
                key.namespace(),
                range,
                !range.equals(asked)
                        || cluster.whyUnwatched(key.namespace(), range).isPresent(),
                Page.merge(List.of(rows), paging),
                found.total,
                found.blind);
    }

    /** What stood at the start is an edge at the start. The two edges of a cut, as at midnight, cancel. */
    private void read(Past past, NamespaceKey key, TimeRange range) {
        Sql spans = SpanTable.within(
                new TimeRange(range.since(), range.until().plusMillis(1)),
                type -> Basis.COMMITTED.has(type) || type == Span.Type.QUOTA,
                past.visible(key));
        Iterator<Edge> edges = past.session().stream(
                Sql.of(
                        """
        SELECT owner, edge.time, type, amount, sum(edge.sign)::BIGINT AS count
        FROM (SELECT CASE WHEN type = 'quota' THEN ? || name ELSE coalesce(top, application) END AS owner, type, amount,
              unnest([{'time': greatest(since, ?), 'sign': 1}, {'time': until, 'sign': -1}]) AS edge FROM ?)
        WHERE owner IS NOT NULL AND edge.time <= ? GROUP BY ALL HAVING count <> 0 ORDER BY owner, edge.time""",
                        GroupKind.QUOTA + "/",
                        range.since().toEpochMilli(),
                        spans,
                        range.until().toEpochMilli()),
                row -> new Edge(
                        row.getString(1),
                        row.getLong(2),
                        Columns.typeOf(row.getString(3)),
                        Columns.amountOf(row.getString(4)),
                        row.getLong(5)));
        Standing before = Standing.NONE;
        Standing after = Standing.NONE;
        for (Edge edge = edges.hasNext() ? edges.next() : null; edge != null; ) {
            Edge next = edges.hasNext() ? edges.next() : null;
            after = after.plus(edge);
            boolean lastOfOwner = next == null || !next.owner.equals(edge.owner);
            if (lastOfOwner || requireNonNull(next).time != edge.time) {
                if (edge.time > range.since().toEpochMilli()) {
                    add(Columns.applicationOf(edge.owner), Instant.ofEpochMilli(edge.time), before, after);
                }
                after = lastOfOwner ? Standing.NONE : after;
                before = after;
            }
            edge = next;
        }
    }

    private void add(AppRef owner, Instant at, Standing before, Standing after) {
        add(owner, at, before.figures, after.figures);
        if (before.quotas != after.quotas || !before.hard.equals(after.hard)) {
            Amount hard = after.hard.minus(before.hard);
            Verb verb = before.quotas == 0 ? Verb.STARTED : after.quotas == 0 ? Verb.ENDED : direction(hard);
            add(new Change(at, owner, verb, Amount.NONE, Amount.NONE, hard, isBlind(at)), verb.name());
        }
    }

    private void add(AppRef application, Instant at, Figures before, Figures after) {
        Amount held = after.held().minus(before.held());
        Amount committed = after.committed().minus(before.committed());
        if (!held.isEmpty() || !committed.isEmpty()) {
            Verb verb = before.committed().isEmpty()
                    ? Verb.STARTED
                    : after.committed().isEmpty() ? Verb.ENDED : direction(held.isEmpty() ? committed : held);
            add(new Change(at, application, verb, held, committed, null, isBlind(at)), "");
        }
    }

    private static Verb direction(Amount difference) {
        boolean less = difference.hasNegative();
        boolean more = Amount.NONE.minus(difference).hasNegative();
        return less == more ? Verb.CHANGED : more ? Verb.GREW : Verb.SHRANK;
    }

    private boolean isBlind(Instant at) {
        return blind.stream().anyMatch(gap -> !at.isBefore(gap.since()) && !at.isAfter(gap.until()));
    }

    private void add(Change change, String apart) {
        total = new Difference(total.changes + 1, total.held.plus(change.held), total.committed.plus(change.committed));
        String name = (order == Order.LATEST
                        ? StoreKeys.latestFirst(change.at)
                        : StoreKeys.ascending(change.at.toEpochMilli()))
                + "/" + change.application + apart;
        String key = order == Order.CPU ? Amount.CPU : Amount.MEMORY;
        String place = order == Order.TIME || order == Order.LATEST
                ? name
                : Paging.largestFirst(
                        change.held.get(key).abs().max(change.committed.get(key).abs()), name);
        if (paging.isAhead(place)) {
            first.put(place, change);
            if (first.size() > paging.probe()) {
                first.pollLastEntry();
            }
        }
    }
}
