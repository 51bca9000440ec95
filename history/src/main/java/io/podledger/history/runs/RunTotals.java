package io.podledger.history.runs;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.ClusterPast;
import io.podledger.history.past.Past;
import io.podledger.history.past.Pieces;
import io.podledger.history.past.Tariffs;
import io.podledger.history.table.Columns;
import io.podledger.history.table.SpanTable;
import io.podledger.history.table.Sql;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.output.Completion;
import io.podledger.model.span.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** All that runs have consumed and cost, by their spans and those of their descendants: also what was held after the end, or seen after it. */
public final class RunTotals {

    /** As an amount multiplied by milliseconds. */
    public record Total(Amount held, Cost cost) {
        private static final Total NONE = new Total(Amount.NONE, Cost.NONE);
    }

    /** Pods that are seen late are dated before their run's meter begins. */
    static final Duration LATENESS = Duration.ofMinutes(2);

    /** What outlasts its run by more is no longer the run's: a question could not tell which days to read. */
    static final Duration TAIL = Duration.ofDays(1);

    /** Time within one day, in which a run has the spans of that owner whose things were created by then. */
    private record Piece(int run, String owner, boolean sums, TimeRange range, Instant createdBy) {
        Piece over(TimeRange part) {
            return new Piece(run, owner, sums, part, createdBy);
        }
    }

    private final List<Completion> runs;

    private final List<Piece> pieces = new ArrayList<>();

    private RunTotals(List<Completion> runs) {
        this.runs = runs;
    }

    /** By id, for completions of one cluster. A run that was not metered, or whose spans are not kept, has none. */
    public static Map<String, Total> of(Past past, List<Completion> runs) {
        var totals = new RunTotals(runs);
        var found = new HashMap<String, Total>();
        var clusters = new HashMap<String, ClusterPast>();
        for (int i = 0; i < runs.size(); i++) {
            Completion run = runs.get(i);
            ClusterPast cluster =
                    clusters.computeIfAbsent(run.namespace(), namespace -> past.of(run.cluster(), namespace));
            Instant since = run.meteredSince();
            Instant kept = cluster.known().since();
            if (since != null
                    && !since.isBefore(cluster.upgraded().teamsSince())
                    && (kept.equals(cluster.opened()) || !since.isBefore(kept))) {
                totals.add(i, since, cluster);
                found.put(run.id(), Total.NONE);
            }
        }
        if (!totals.pieces.isEmpty()) {
            totals.read(past, found);
        }
        return found;
    }

    /** An object's runs share its UID, so each takes what was created in its time. An earlier release's sums go by name and time alone. */
    private void add(int index, Instant since, ClusterPast cluster) {
        Completion run = runs.get(index);
        Instant end = requireNonNullElse(run.meteredUntil(), run.observedAt());
        boolean only = run.id().equals(run.uid());
        Instant last = run.outcome() == Completion.Outcome.SUPERSEDED
                ? end
                : Instants.earlier(
                        end.plus(TAIL), Instants.later(end, cluster.known().until()));
        add(
                index,
                new Span.Parent(run.application(), run.uid()),
                new TimeRange(only ? since.minus(LATENESS) : since, last),
                only ? last : end);
        add(
                index,
                new Span.Parent(run.application(), null),
                new TimeRange(since, Instants.earlier(end, cluster.upgraded().sumsUntil())),
                end);
    }

    private void add(int index, Span.Parent owner, TimeRange range, Instant createdBy) {
        range.byDay()
                .forEach(day ->
                        pieces.add(new Piece(index, Columns.textOf(owner), owner.run() == null, day, createdBy)));
    }

    private void read(Past past, Map<String, Total> totals) {
        String cluster = runs.get(0).cluster();
        TimeRange all =
                pieces.stream().map(Piece::range).reduce(TimeRange::hull).orElseThrow();
        Sql days = CompletionQueries.onDays(
                pieces.stream().map(piece -> Columns.dayOf(piece.range.since())).collect(Collectors.toSet()));
        Tariffs tariffs =
                past.router().terms().prices() == null ? null : new Tariffs(past, List.of(cluster), all, days);
        List<Piece> priced = tariffs == null
                ? pieces
                : pieces.stream()
                        .flatMap(piece -> piece.range.cutAt(tariffs.changes(cluster)).stream()
                                .map(piece::over))
                        .toList();
        past.session()
                .table(
                        "owned",
                        "place INTEGER, namespace VARCHAR, owner VARCHAR, sums BOOLEAN, day INTEGER, lo BIGINT, hi BIGINT, created_by BIGINT",
                        priced,
                        (row, piece) -> row.append(piece.run)
                                .append(runs.get(piece.run).namespace())
                                .append(piece.owner)
                                .append(piece.sums)
                                .append(Columns.dayOf(piece.range.since()))
                                .append(piece.range.since().toEpochMilli())
                                .append(piece.range.until().toEpochMilli())
                                .append(piece.createdBy.toEpochMilli()));
        Sql spans = SpanTable.within(
                all,
                Span.Type::holds,
                past.visible(List.of(cluster), null)
                        .and(
                                Sql.of(
                                        "parents IS NOT NULL OR application IN (SELECT split_part(owner, '/', 1) || '/' || split_part(owner, '/', 2) FROM owned)")),
                days);
        past.session().forEach(Sql.of("""
            SELECT place, lo, node_class, amount, sum(?)::BIGINT, sum(?)::BIGINT
            FROM (SELECT *, unnest(string_split(concat_ws(' ', application || '/' || coalesce(run, ''), parents), ' ')) AS owner FROM ?)
            JOIN owned USING (namespace, owner, day)
            WHERE since < hi AND until > lo AND created_at <= created_by AND (type = 'sum') = sums GROUP BY ALL""", Pieces.MILLIS, Pieces.PLACED_MILLIS, spans), row -> {
            Amount amount = Columns.amountOf(row.getString(4));
            Cost cost = tariffs == null
                    ? Cost.NONE
                    : tariffs.at(cluster, Instant.ofEpochMilli(row.getLong(2)))
                            .costOf(amount.times(row.getLong(6)), row.getString(3));
            totals.merge(
                    runs.get(row.getInt(1)).id(),
                    new Total(amount.times(row.getLong(5)), cost),
                    (one, other) -> new Total(one.held.plus(other.held), one.cost.plus(other.cost)));
        });
    }
}
