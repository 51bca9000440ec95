package io.podledger.aggregate.query;

import io.podledger.aggregate.advice.StoredObjects;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Figures;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a namespace from an earlier one of its name, which was another tenant's. */
final class Tenancy {
    private Tenancy() {}

    /** Throws a Failure while the present figures of a granted namespace, or of any, are still its predecessor's. */
    static void requireCurrent(Replica store, String cluster, @Nullable String namespace, Grant grant) {
        for (Grant.Scope scope : grant.scopes()) {
            String name = scope.namespace();
            if (name != null
                    && scope.createdAt() != null
                    && (namespace == null || namespace.equals(name))
                    && new StoredObjects(store, new NamespaceKey(cluster, name))
                            .createdAt()
                            .filter(scope.createdAt()::isAfter)
                            .isPresent()) {
                throw Failure.unavailable("the books have yet to hear that namespace " + name + " was created");
            }
        }
    }

    /** Its creation; or later, where the books saw the last of its predecessor only after a lag or a gap. */
    static Instant beginning(ClusterHistory all, String namespace, Instant created) {
        Instant before = created.minusMillis(1);
        var holders = new ArrayList<ClusterHistory.Line>();
        Consumer<ClusterHistory.Line> ifHolding = line -> {
            if (!line.figuresAt(before).equals(Figures.NONE)) {
                holders.add(line);
            }
        };
        if (before.isAfter(all.known(created).since())) {
            all.forEach(Subject.Type.TEAM, namespace, before, ifHolding);
        }
        if (holders.isEmpty()) {
            return before;
        }
        holders.clear();
        all.forEach(Subject.Type.APPLICATION, namespace, before, ifHolding);
        Instant latest = all
                .blind(
                        new TimeRange(
                                before,
                                Instants.later(created, all.sync().progress().clock())),
                        kind -> true)
                .stream()
                .filter(gap -> !gap.from().isAfter(created))
                .map(BlindInterval::to)
                .reduce(created, Instants::later)
                .plus(Event.MAX_SILENCE);
        var ends = new TreeSet<>(List.of(before));
        for (ClusterHistory.Line holder : holders) {
            var own = new ArrayList<Instant>();
            holder.forEachChange(new TimeRange(before, latest), (at, was, is) -> {
                if (is.equals(Figures.NONE)) {
                    own.add(at);
                }
            });
            own.stream().findFirst().ifPresent(ends::add);
        }
        return ends.last();
    }
}
