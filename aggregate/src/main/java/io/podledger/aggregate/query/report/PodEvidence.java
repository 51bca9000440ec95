package io.podledger.aggregate.query.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.PodTrail;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind a pod's row in a replay.
 *
 * @param request the most that it held
 * @param from with {@code to}, when in the row's time it held anything
 * @param offsets of the events that moved its figures, in its namespace's partition
 */
public record PodEvidence(
        Amount request,
        @Nullable Instant from,
        @Nullable Instant to,
        List<String> teamFrom,
        int partition,
        List<Long> offsets) {
    public static PodEvidence of(QueryRouter router, Report.Item row) {
        Report.Owner pod = row.owner();
        var namespace = new NamespaceKey(requireNonNull(pod.cluster()), requireNonNull(pod.namespace()));
        return router.inHistoryOf(namespace, past -> {
                    // Its accounts are one for each team and class of node that it has had.
                    String name = StoreKeys.nameOf(requireNonNull(pod.application())) + "/" + pod.pod();
                    TimeRange range = row.range().within(past.known(router.now()));
                    var changes = new TreeMap<Instant, Amount>();
                    for (Row<Account> account : past.store()
                            .rows(StoreKeys.accounts(past.cluster(), Subject.Type.POD)
                                    .under(namespace.namespace())
                                    .under(name))) {
                        var line = new ClusterHistory.Line(
                                past,
                                new Subject(Subject.Type.POD, namespace.namespace(), name + "/" + account.name()),
                                account.value());
                        if (line.subject().podUid().equals(pod.uid())) {
                            changes.merge(
                                    range.since(), line.figuresAt(range.since()).held(), Amount::plus);
                            line.forEachChange(
                                    range,
                                    (at, before, after) ->
                                            changes.merge(at, after.held().minus(before.held()), Amount::plus));
                        }
                    }
                    PodTrail trail = requireNonNullElse(
                            past.store().get(StoreKeys.podTrail(namespace, requireNonNull(pod.uid()))), PodTrail.NONE);
                    return of(
                            changes.headMap(range.until(), false),
                            range.until(),
                            trail,
                            past.store().partition());
                })
                .value();
    }

    private static PodEvidence of(NavigableMap<Instant, Amount> changes, Instant end, PodTrail trail, int partition) {
        Amount held = Amount.NONE;
        Amount most = Amount.NONE;
        Instant from = null;
        Instant to = null;
        for (var change : changes.entrySet()) {
            held = held.plus(change.getValue());
            if (!held.isEmpty()) {
                most = most.max(held);
                from = requireNonNullElse(from, change.getKey());
                to = requireNonNullElse(changes.higherKey(change.getKey()), end);
            }
        }
        return new PodEvidence(most.capped(), from, to, trail.teamFrom(), partition, trail.offsets());
    }
}
