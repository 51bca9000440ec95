package io.podledger.aggregate.query.past;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.QuotaTerms;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.QuotaRecord;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What happened in a namespace between two instants. */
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
            QueryRouter router, NamespaceKey key, Instant since, @Nullable Instant until, Order order, Paging paging) {
        TimeRange.requireInOrder(since, until);
        return router.inHistoryOf(key, past -> {
                    TimeRange known = past.known(router.now());
                    var asked = new TimeRange(since, requireNonNullElse(until, known.until()));
                    TimeRange range = asked.within(known);
                    if (range.since().isAfter(range.until())) {
                        past.requireKnown(asked.until().isBefore(known.since()) ? asked.until() : since, router.now());
                    }
                    var found = new ChangeQueries(
                            order,
                            paging,
                            BlindTime.of(past.blind(range, ClusterHistory.kindsBehind(Balance.Basis.COMMITTED)))
                                    .periods());
                    past.forEach(
                            Subject.Type.APPLICATION,
                            key.namespace(),
                            range.since(),
                            line -> line.forEachChange(
                                    range,
                                    (at, before, after) ->
                                            found.add(line.subject().application(), at, before, after)));
                    found.addQuotas(new PastQuotas(past, key).terms(), range);
                    var rows = new Rows<>(
                            found.first.entrySet().stream()
                                    .map(row -> new Row<>(row.getKey(), row.getValue()))
                                    .toList(),
                            past.sync().freshness(router.viewer(), key.namespace()));
                    return new Changes(
                            key.cluster(),
                            key.namespace(),
                            range,
                            !range.equals(asked)
                                    || past.whyUnwatched(key.namespace(), range).isPresent(),
                            Page.merge(List.of(rows), paging),
                            found.total,
                            found.blind);
                })
                .value();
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

    private void addQuotas(List<QuotaTerms> latestFirst, TimeRange range) {
        for (int i = 0; i < latestFirst.size(); i++) {
            QuotaTerms terms = latestFirst.get(i);
            QuotaFacts was =
                    i + 1 < latestFirst.size() && latestFirst.get(i + 1).name().equals(terms.name())
                            ? latestFirst.get(i + 1).quota()
                            : null;
            QuotaFacts is = terms.quota();
            Amount hard = hardOf(is).minus(hardOf(was));
            boolean news = was == null
                    || is == null
                    || !was.hard().equals(is.hard())
                    || !was.scopes().equals(is.scopes());
            if (news && terms.since().isAfter(range.since()) && !terms.since().isAfter(range.until())) {
                Verb verb = was == null ? Verb.STARTED : is == null ? Verb.ENDED : direction(hard);
                add(
                        new Change(
                                terms.since(),
                                AppRef.of(GroupKind.QUOTA, terms.name()),
                                verb,
                                Amount.NONE,
                                Amount.NONE,
                                hard,
                                isBlind(terms.since())),
                        verb.name() + hard);
            }
        }
    }

    private static Amount hardOf(@Nullable QuotaFacts quota) {
        return quota == null
                ? Amount.NONE
                : Amount.of(
                        QuotaRecord.of(Map.of("", quota), QuotaUse.NONE).get(0).hard());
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
