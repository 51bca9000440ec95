package io.podledger.history.past;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Sql;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A namespace's applications at a past instant, in their trees. */
final class PastTrees {

    /** One that had figures then, or a descendant with some. */
    static final class Member {
        private final AppRef name;
        private final List<Member> children = new ArrayList<>();
        private Figures figures = Figures.NONE;
        private Amount asked = Amount.NONE;
        private @Nullable AppRef parent;
        private @Nullable AppRef topLevel;
        private boolean isInATree;

        Member(AppRef name) {
            this.name = name;
        }

        AppRef name() {
            return name;
        }

        Figures figures() {
            return figures;
        }

        PastQueries.PastApplication shown(NamespaceKey key, Instant at) {
            return new PastQueries.PastApplication(
                    key.cluster(),
                    key.namespace(),
                    name,
                    at,
                    figures.capped(),
                    parent,
                    topLevel,
                    children.isEmpty() ? null : tree().capped());
        }

        /** What a parent and its children both declare is in it once. */
        private Figures tree() {
            Figures below = children.stream().map(Member::tree).reduce(Figures.NONE, Figures::plus);
            Figures sum = figures.plus(below);
            return new Figures(
                    sum.held(),
                    sum.placed(),
                    asked.max(figures.declared()).max(below.declared()),
                    sum.committed(),
                    sum.recurring());
        }
    }

    private final Map<AppRef, Member> members = new HashMap<>();

    private PastTrees() {}

    /** By name. */
    static List<Row<Member>> of(Past past, NamespaceKey key, Instant at) {
        var trees = new PastTrees();
        past.session()
                .forEach(
                        Sql.of(
                                "SELECT application, parents, parent, type, amount, placed, count(*) FROM ? GROUP BY ALL ORDER BY ALL",
                                PastQueries.standing(
                                        at, type -> true, past.visible(key).and(Sql.of("application IS NOT NULL")))),
                        row -> {
                            Member member = trees.member(Columns.applicationOf(row.getString(1)));
                            Span.Type type = Columns.typeOf(row.getString(4));
                            Amount amount = Columns.amountOf(row.getString(5)).times(row.getLong(7));
                            member.figures = member.figures.plus(type.figuresOf(amount, row.getBoolean(6)));
                            member.asked = type == Span.Type.ASKED ? amount : member.asked;
                            if (row.getString(3) != null && !member.isInATree) {
                                member.parent = Columns.applicationOf(row.getString(3));
                            }
                            trees.link(member, Columns.parentsOf(row.getString(2)));
                        });
        return trees.members.values().stream()
                .filter(member -> !member.children.isEmpty() || !member.figures.equals(Figures.NONE))
                .map(member -> new Row<>(StoreKeys.nameOf(member.name), member))
                .sorted(Comparator.comparing(Row::name))
                .toList();
    }

    private Member member(AppRef name) {
        return members.computeIfAbsent(name, Member::new);
    }

    private void link(Member bottom, List<AppRef> parents) {
        Member child = bottom;
        for (AppRef name : parents) {
            Member parent = member(name);
            if (!child.isInATree && !isWithin(parent, child)) {
                child.isInATree = true;
                child.parent = name;
                child.topLevel = parents.get(parents.size() - 1);
                parent.children.add(child);
            }
            child = parent;
        }
    }

    /** Kubernetes allows a circle of owners. */
    private boolean isWithin(Member one, Member top) {
        Member next = one;
        while (!next.equals(top) && next.isInATree) {
            next = member(requireNonNull(next.parent));
        }
        return next.equals(top);
    }
}
