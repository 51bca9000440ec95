package io.podledger.aggregate.spans;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.NamespaceRow;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.TeamShare;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Figures;
import io.podledger.model.span.Span;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sum of a namespace's open spans for one team and one class of node. The present by team and by node is read from these. */
final class TeamShareRow extends NamespaceRow<TeamShare> {

    private record Id(@Nullable String team, @Nullable String nodeClass) implements NamespaceRow.Id<TeamShareRow> {

        static Id of(Span span) {
            return new Id(span.team(), span.nodeClass());
        }

        @Override
        public TeamShareRow load(NamespaceState namespace) {
            return new TeamShareRow(namespace, this, namespace.cluster.commit.get(key(namespace.name)));
        }

        Key<TeamShare> key(NamespaceKey namespace) {
            return StoreKeys.teamShares(namespace.cluster())
                    .key(namespace.namespace() + "/" + requireNonNullElse(team, "") + "/"
                            + requireNonNullElse(nodeClass, ""));
        }
    }

    private final Id id;
    private Figures figures;

    private TeamShareRow(NamespaceState namespace, Id id, @Nullable TeamShare stored) {
        super(namespace, stored != null);
        this.id = id;
        this.figures = stored == null ? Figures.NONE : stored.figures();
    }

    /** One open span takes the place of another. Either may be absent. */
    static void move(NamespaceState namespace, @Nullable Span was, @Nullable Span is) {
        Figures less = figuresOf(was);
        Figures more = figuresOf(is);
        if (was != null && is != null && less.equals(more) && Id.of(was).equals(Id.of(is))) {
            return;
        }
        if (was != null && !less.equals(Figures.NONE)) {
            TeamShareRow row = namespace.row(Id.of(was));
            row.set(row.figures.minus(less));
        }
        if (is != null && !more.equals(Figures.NONE)) {
            TeamShareRow row = namespace.row(Id.of(is));
            row.set(row.figures.plus(more));
        }
    }

    /** Sets the namespace's rows to the sums of all its open spans. Returns whether any differed. */
    static boolean setToSumsOf(NamespaceState namespace, List<Span> open) {
        var sums = new HashMap<Id, Figures>();
        open.forEach(span -> sums.merge(Id.of(span), figuresOf(span), Figures::plus));
        sums.values().removeIf(Figures.NONE::equals);
        for (Row<TeamShare> row : namespace.cluster.commit.rows(
                StoreKeys.teamShares(namespace.cluster.name).under(namespace.name.namespace()))) {
            var id = new Id(row.value().team(), row.value().nodeClass());
            if (!sums.remove(id, row.value().figures())) {
                sums.putIfAbsent(id, Figures.NONE);
            }
        }
        sums.forEach((id, sum) -> namespace.row(id).set(sum));
        return !sums.isEmpty();
    }

    private static Figures figuresOf(@Nullable Span span) {
        if (span == null) {
            return Figures.NONE;
        }
        // What is placed is as the span has it, since the nodes' cost is worked out from that.
        return span.type().holds() && span.placedAt() != null
                ? Figures.ofPods(Billed.counted(span.amount()), span.amount())
                : span.type().figuresOf(span.amount(), false);
    }

    private void set(Figures changed) {
        figures = changed;
        changed();
    }

    @Override
    protected boolean exists() {
        return !figures.equals(Figures.NONE);
    }

    @Override
    protected Id id() {
        return id;
    }

    @Override
    protected Key<TeamShare> key() {
        return id.key(namespace.name);
    }

    @Override
    protected @Nullable TeamShare entry() {
        return exists() ? new TeamShare(namespace.name.namespace(), id.team, id.nodeClass, figures) : null;
    }
}
