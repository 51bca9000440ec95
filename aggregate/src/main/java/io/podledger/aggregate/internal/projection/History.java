package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.books.ApplicationBook;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.Names;
import io.podledger.model.internal.kind.Supply;
import io.podledger.model.output.Figures;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps an account for each team, application, share and parent in a namespace, and for each class of node, from which any past figure follows. */
public final class History implements Projection {
    /** An account takes one event's changes as one, so that a pod that is replaced raises no peak. */
    private Map<AccountRow, Figures> changes = new LinkedHashMap<>(8);

    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        // Scans come first: they write the accounts that wait, and an empty one then leaves the working set.
        for (Posting posting : postings) {
            if (posting instanceof Posting.Reassigned moved) {
                Reassignment.forEach(book, moved, (whole, from, to) -> {
                    add(from, whole.figures().negated());
                    add(to, whole.figures());
                });
            }
        }
        for (Posting posting : postings) {
            if (posting instanceof Posting.Change change) {
                add(book, change, book.cluster.keeping.pods());
            } else if (posting instanceof Posting.Reparented moved) {
                addToParent(book, moved.from(), moved.figures().negated());
                addToParent(book, moved.to(), moved.figures());
            } else if (posting instanceof Posting.Relabelled moved) {
                add(AccountRow.ofTeam(book, moved.from(), null), moved.figures().negated());
                add(AccountRow.ofTeam(book, moved.to(), null), moved.figures());
            } else if (posting instanceof Posting.Supplied supplied) {
                add(book, supplied.difference());
            } else if (posting instanceof Posting.Recounted recounted) {
                check(book, recounted);
            }
        }
        changes.forEach(AccountRow::post);
        // Clearing one that a recount has grown would cost its whole table each time.
        changes = new LinkedHashMap<>(8);
        for (Posting posting : postings) {
            if (posting instanceof Posting.Restated restated) {
                restate(book, restated.application(), restated.before() == null);
            }
        }
    }

    private static void restate(NamespaceBook book, ApplicationBook application, boolean isNew) {
        if (isNew) {
            // The name may have been another's, whose account is still kept.
            AccountRow.ofApplication(book, application.name).restartMeter();
        }
        AppRef parent = application.branch().joinedTo();
        if (isNew || parent != null) {
            AccountRow.ofApplication(book, application.name).setParent(parent);
        }
        if (isNew || application.parent() != null) {
            AccountRow.ofApplication(book, application.name).setOwner(application.parent());
        }
        if (application.branch().hasTree()) {
            AccountRow.ofTree(book, application.name).setParent(parent);
        }
    }

    /** Leaves in {@code changes} what each account lacks. */
    private void check(NamespaceBook book, Posting.Recounted recounted) {
        addStored(book, book.name.namespace().equals(Names.CLUSTER_SCOPE) ? Subject.Type.NODES : Subject.Type.TEAM);
        boolean toPods = recounted.itemizing() && book.cluster.keeping.pods();
        recounted.whole().forEach(change -> add(book, change, toPods));
        recounted.nodes().forEach(node -> add(book, node));
        recounted
                .trees()
                .forEach(tree -> add(AccountRow.ofTree(book, tree.parent()), Figures.ofPods(tree.held(), Amount.NONE)));

        addStored(book, Subject.Type.PARENT);
        if (book.isFoundWrong()
                || changes.entrySet().stream()
                        .anyMatch(due -> !due.getKey().figures().equals(due.getValue()))) {
            // There is one for each application of the last hundred days, so they are read only on suspicion.
            addStored(book, Subject.Type.APPLICATION);
            addStored(book, Subject.Type.TREE);
            addStored(book, Subject.Type.SHARE);
        }
        if (toPods) {
            addStored(book, Subject.Type.POD);
        }
        changes.replaceAll((account, due) -> due.minus(account.figures()));
        if (recounted.itemizing()
                ? isMoreThanAMove()
                : !changes.values().stream().allMatch(Figures.NONE::equals)) {
            book.foundWrong("accounts");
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

    private void add(NamespaceBook book, Supply nodes) {
        add(AccountRow.ofNodes(book, nodes.nodeClass()), figuresOf(nodes));
    }

    static Figures figuresOf(Supply nodes) {
        return new Figures(Amount.NONE, nodes.allocatable(), Amount.NONE, Amount.NONE, Amount.NONE);
    }

    private void addStored(NamespaceBook book, Subject.Type type) {
        String namespace = book.name.namespace();
        book.cluster
                .commit
                .rows(
                        StoreKeys.accounts(book.cluster.name, type).under(namespace),
                        null,
                        Integer.MAX_VALUE,
                        account -> !account.figures().equals(Figures.NONE))
                .forEach(row -> add(AccountRow.of(book, new Subject(type, namespace, row.name())), Figures.NONE));
    }

    private void add(NamespaceBook book, Posting.Change change, boolean toPod) {
        if (!change.figures().equals(Figures.NONE)) {
            add(AccountRow.ofApplication(book, change.application()), change.figures());
            AccountRow.ofPayer(
                    book,
                    change.application(),
                    change.team(),
                    change.pod(),
                    toPod,
                    account -> add(account, change.figures()));
            addToParent(book, change.parent(), change.figures());
        }
    }

    private void addToParent(NamespaceBook book, @Nullable AppRef parent, Figures figures) {
        if (parent != null) {
            add(AccountRow.ofParent(book, parent), figures);
        }
    }

    private void add(AccountRow account, Figures figures) {
        changes.merge(account, figures, Figures::plus);
    }
}
