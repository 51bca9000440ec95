package io.podledger.aggregate.accounts;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.AppRef;
import io.podledger.model.Names;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps an account for each team, application, share and parent in a namespace, and for each class of node, from which any past figure follows. */
public final class Accounts implements Projection {
    /** An account takes one event's changes as one, so that a pod that is replaced raises no peak. */
    private Map<AccountRow, Figures> changes = new LinkedHashMap<>(8);

    @Override
    public void apply(NamespaceState state, @Nullable NamespaceEntry before, List<Delta> deltas) {
        // Scans come first: they write the accounts that wait, and an empty one then leaves the working set.
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Reassigned moved) {
                Reassignment.forEach(state, moved, (whole, from, to) -> {
                    add(from, whole.figures().negated());
                    add(to, whole.figures());
                });
            }
        }
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Change change) {
                add(state, change, state.cluster.config.pods());
            } else if (delta instanceof Delta.Reparented moved) {
                addToParent(state, moved.from(), moved.figures().negated());
                addToParent(state, moved.to(), moved.figures());
            } else if (delta instanceof Delta.Relabelled moved) {
                add(
                        AccountRow.ofTeam(state, moved.from(), null),
                        moved.figures().negated());
                add(AccountRow.ofTeam(state, moved.to(), null), moved.figures());
            } else if (delta instanceof Delta.Supplied supplied) {
                add(state, supplied.difference());
            } else if (delta instanceof Delta.Recounted recounted) {
                check(state, recounted);
            }
        }
        changes.forEach(AccountRow::add);
        // Clearing one that a recount has grown would cost its whole table each time.
        changes = new LinkedHashMap<>(8);
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Restated restated) {
                restate(state, restated.application(), restated.before() == null);
            }
        }
    }

    private static void restate(NamespaceState state, ApplicationState application, boolean isNew) {
        if (isNew) {
            // The name may have been another's, whose account is still kept.
            AccountRow.ofApplication(state, application.name).restartMeter();
        }
        AppRef parent = application.branch().joinedTo();
        if (isNew || parent != null) {
            AccountRow.ofApplication(state, application.name).setParent(parent);
        }
        if (isNew || application.parent() != null) {
            AccountRow.ofApplication(state, application.name).setOwner(application.parent());
        }
        if (application.branch().hasTree()) {
            AccountRow.ofTree(state, application.name).setParent(parent);
        }
    }

    /** Leaves in {@code changes} what each account lacks. */
    private void check(NamespaceState state, Delta.Recounted recounted) {
        addStored(state, state.name.namespace().equals(Names.CLUSTER_SCOPE) ? Subject.Type.NODES : Subject.Type.TEAM);
        boolean toPods = recounted.itemizing() && state.cluster.config.pods();
        recounted.whole().forEach(change -> add(state, change, toPods));
        recounted.nodes().forEach(node -> add(state, node));
        recounted
                .trees()
                .forEach(
                        tree -> add(AccountRow.ofTree(state, tree.parent()), Figures.ofPods(tree.held(), Amount.NONE)));

        addStored(state, Subject.Type.PARENT);
        if (state.isFoundWrong()
                || changes.entrySet().stream()
                        .anyMatch(due -> !due.getKey().figures().equals(due.getValue()))) {
            // There is one for each application of the last hundred days, so they are read only on suspicion.
            addStored(state, Subject.Type.APPLICATION);
            addStored(state, Subject.Type.TREE);
            addStored(state, Subject.Type.SHARE);
        }
        if (toPods) {
            addStored(state, Subject.Type.POD);
        }
        changes.replaceAll((account, due) -> due.minus(account.figures()));
        if (recounted.itemizing()
                ? isMoreThanAMove()
                : !changes.values().stream().allMatch(Figures.NONE::equals)) {
            state.foundWrong("accounts");
        }
    }

    /** To itemize a namespace opens its shares, and only moves figures among its teams and pods. */
    private boolean isMoreThanAMove() {
        var sums = new HashMap<Object, Figures>();
        changes.forEach((account, change) -> {
            Subject.Type type = account.subject.type();
            if (type != Subject.Type.SHARE) {
                sums.merge(
                        type == Subject.Type.TEAM || type == Subject.Type.POD ? type : account, change, Figures::plus);
            }
        });
        return !sums.values().stream().allMatch(Figures.NONE::equals);
    }

    private void add(NamespaceState state, Supply nodes) {
        add(AccountRow.ofNodes(state, nodes.nodeClass()), figuresOf(nodes));
    }

    static Figures figuresOf(Supply nodes) {
        return new Figures(Amount.NONE, nodes.allocatable(), Amount.NONE, Amount.NONE, Amount.NONE);
    }

    private void addStored(NamespaceState state, Subject.Type type) {
        String namespace = state.name.namespace();
        state.cluster
                .commit
                .rows(
                        StoreKeys.accounts(state.cluster.name, type).under(namespace),
                        null,
                        Integer.MAX_VALUE,
                        account -> !account.figures().equals(Figures.NONE))
                .forEach(row -> add(AccountRow.of(state, new Subject(type, namespace, row.name())), Figures.NONE));
    }

    private void add(NamespaceState state, Delta.Change change, boolean toPod) {
        if (!change.figures().equals(Figures.NONE)) {
            add(AccountRow.ofApplication(state, change.application()), change.figures());
            AccountRow.ofPayer(
                    state,
                    change.application(),
                    change.team(),
                    change.pod(),
                    toPod,
                    account -> add(account, change.figures()));
            addToParent(state, change.parent(), change.figures());
        }
    }

    private void addToParent(NamespaceState state, @Nullable AppRef parent, Figures figures) {
        if (parent != null) {
            add(AccountRow.ofParent(state, parent), figures);
        }
    }

    private void add(AccountRow account, Figures figures) {
        changes.merge(account, figures, Figures::plus);
    }
}
