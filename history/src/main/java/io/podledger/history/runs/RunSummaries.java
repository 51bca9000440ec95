package io.podledger.history.runs;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.ClusterPast;
import io.podledger.history.past.Past;
import io.podledger.history.past.Pieces;
import io.podledger.history.past.Tariffs;
import io.podledger.history.past.TopRuns;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Sql;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.span.Span;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the top-level runs that have ended fared, by group. */
public final class RunSummaries {
    private static final int MOST_GROUPS = 10_000;

    public enum GroupBy {
        TEAM,
        QUEUE,
        NAMESPACE,
        OUTCOME
    }

    /**
     * The runs of one group. Of its four names it has that of its level, unless its runs have none.
     *
     * @param waited how many have a wait that is known, and so are in the percentiles; those are by nearest rank
     * @param disruptions absent if that is not known of any of them
     * @param consumption what their pods held, whenever that was
     */
    public record Group(
            @Nullable String team,
            @Nullable String queue,
            @Nullable String namespace,
            @Nullable String outcome,
            long runs,
            long failed,
            long waited,
            @Nullable Long waitP50Seconds,
            @Nullable Long waitP95Seconds,
            @Nullable Long disruptions,
            @JsonUnwrapped Consumption consumption) {}

    /** The groups with most runs come first. */
    public record Summary(
            GroupBy groupBy,
            List<Group> items,
            Group total,
            @Nullable String currency,
            @Nullable Instant recordsSince,
            List<String> notes) {}

    private record Sum(Amount held, Cost cost) {
        static final Sum NONE = new Sum(Amount.NONE, Cost.NONE);

        Sum plus(Sum other) {
            return new Sum(held.plus(other.held), cost.plus(other.cost));
        }
    }

    private final Past past;
    private final CompletionQueries.Chosen chosen;
    private final GroupBy level;
    private final @Nullable Prices prices;
    private final List<String> notes;

    private RunSummaries(Past past, CompletionQueries.Chosen chosen, GroupBy level) {
        this.past = past;
        this.chosen = chosen;
        this.level = level;
        this.notes = new ArrayList<>(chosen.notes());
        this.prices = past.router().terms().prices();
    }

    public static Found<Summary> of(
            Past past, @Nullable String cluster, CompletionQueries.Filter filter, GroupBy level) {
        CompletionQueries.Chosen chosen = new CompletionQueries(past).choose(cluster, filter);
        return new Found<>(new RunSummaries(past, chosen, level).summary(), chosen.freshness());
    }

    private Summary summary() {
        Map<String, Sum> sums = consumed();
        Sum all = sums.values().stream().reduce(Sum.NONE, Sum::plus);
        List<Group> groups = past.session()
                .list(Sql.of("""
                SELECT coalesce(own, ''), count(*) AS runs, count(*) FILTER (outcome = 'failed'), count(wait), quantile_disc(wait, 0.5),
                    quantile_disc(wait, 0.95), sum(disruptions)::BIGINT
                FROM (SELECT *, ? AS own FROM runs WHERE top_level AND ?) GROUP BY ROLLUP (own) ORDER BY own IS NULL DESC, runs DESC, own LIMIT ?""", groupOfARun(), chosen.wanted(), MOST_GROUPS + 2), row -> groupOf(row, sums, all));
        if (groups.size() > MOST_GROUPS + 1) {
            throw Failure.badInput("that is more than " + MOST_GROUPS + " groups: take a shorter window");
        } else if (groups.size() == 1) {
            chosen.requireOnRecord();
        }
        return new Summary(
                level,
                groups.subList(1, groups.size()),
                groups.get(0),
                prices == null ? null : prices.currency(),
                chosen.recordsSince(),
                notes);
    }

    /** The first is the total. */
    private Group groupOf(ResultSet row, Map<String, Sum> sums, Sum all) throws SQLException {
        String own = row.getString(1);
        Function<GroupBy, @Nullable String> named = one -> one == level && own.length() > 1 ? own.substring(1) : null;
        Sum sum = own.isEmpty() ? all : sums.getOrDefault(own, Sum.NONE);
        Consumption held = Consumption.of(sum.held);
        return new Group(
                named.apply(GroupBy.TEAM),
                named.apply(GroupBy.QUEUE),
                named.apply(GroupBy.NAMESPACE),
                named.apply(GroupBy.OUTCOME),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getObject(5, Long.class),
                row.getObject(6, Long.class),
                row.getObject(7, Long.class),
                prices == null ? held : held.costing(sum.cost.text(), Map.of(), sum.cost.unpricedHours()));
    }

    /** Never null, which tells the total from the runs that have no team or queue. */
    private Sql groupOfARun() {
        return Sql.of(
                "'=' || coalesce(?, '')",
                level == GroupBy.TEAM
                        ? chosen.teams().mended("finished_at")
                        : Sql.of(level.name().toLowerCase(Locale.ROOT)));
    }

    private Map<String, Sum> consumed() {
        var sums = new HashMap<String, Sum>();
        List<Long> first = past.session()
                .list(
                        Sql.of(
                                "SELECT min(metered_since) FROM runs WHERE top_level AND ? HAVING count(*) > 0",
                                chosen.wanted()),
                        row -> row.getLong(1));
        if (first.isEmpty()) {
            return sums;
        }
        var pieces = new Pieces();
        var rates = new ArrayList<Tariff>();
        Instant until = chosen.filter().until();
        for (ClusterPast cluster : chosen.clusters()) {
            var range = new TimeRange(
                    Instant.ofEpochMilli(first.get(0)).minus(RunTotals.LATENESS),
                    until == null ? cluster.known().until() : until.plus(RunTotals.TAIL));
            if (range.since()
                    .plus(RunTotals.LATENESS)
                    .isBefore(Instants.later(
                            cluster.known().since(), cluster.upgraded().sumsUntil()))) {
                notes.add("the hours of cluster " + cluster.cluster() + " count only from "
                        + Instants.later(
                                cluster.known().since(), cluster.upgraded().sumsUntil()));
            }
            var tariffs = new Tariffs(past, List.of(cluster.cluster()), range.within(cluster.known()), Sql.TRUE);
            for (TimeRange priced : range.within(cluster.known()).cutAt(tariffs.changes(cluster.cluster()))) {
                pieces.add(rates.size(), cluster.cluster(), priced);
                rates.add(tariffs.at(cluster.cluster(), priced.since()));
            }
        }

        Sql spans = pieces.join(
                past.session(),
                Span.Type::holds,
                past.visible(chosen.names(), chosen.filter().namespace()));
        past.session()
                .forEach(
                        Sql.of(
                                "SELECT of_run, slot, node_class, amount, sum(?)::BIGINT, sum(?)::BIGINT FROM ? WHERE of_run IS NOT NULL GROUP BY ALL",
                                Pieces.MILLIS,
                                Pieces.PLACED_MILLIS,
                                TopRuns.joinedTo(
                                        past,
                                        spans,
                                        past.visible(
                                                chosen.names(), chosen.filter().namespace()),
                                        Sql.of("CASE WHEN ? THEN ? END", chosen.wanted(), groupOfARun()))),
                        row -> {
                            Amount amount = Columns.amountOf(row.getString(4));
                            Tariff tariff = rates.get(row.getInt(2));
                            String nodeClass = row.getString(3);
                            sums.merge(
                                    row.getString(1),
                                    new Sum(
                                            tariff.withCards(amount.times(row.getLong(5)), nodeClass),
                                            tariff.costOf(amount.times(row.getLong(6)), nodeClass)),
                                    Sum::plus);
                        });
        return sums;
    }
}
