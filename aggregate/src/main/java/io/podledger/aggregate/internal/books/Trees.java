package io.podledger.aggregate.internal.books;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.internal.Branch;
import io.podledger.aggregate.ledger.internal.Subtotal;
import io.podledger.aggregate.store.Key;
import io.podledger.model.AppRef;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.internal.profile.Profile;
import io.podledger.model.internal.profile.Tags;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries what one event changed in some applications up to their ancestors. The work follows a tree's depth, and not its size. */
final class Trees {
    private final Journal journal;
    private final NamespaceBook book;
    private final Deque<ApplicationBook> due = new ArrayDeque<>();

    /** What the parent's sum has of each, where this event has changed that. */
    private final Map<ApplicationBook, Subtotal> given = new HashMap<>();

    private final List<ApplicationBook> adopted = new ArrayList<>();

    private Trees(Journal journal) {
        this.journal = journal;
        this.book = journal.book;
    }

    static void settle(Journal journal, List<Posting> postings) {
        for (ApplicationBook application : journal.changed()) {
            if (!application.branch.equals(Branch.NONE)
                    || wantedParent(application) != null
                    || (journal.before(application) == null && FormerParents.isKnown(journal.book, application.name))) {
                new Trees(journal).run(postings);
                return;
            }
        }
    }

    /** For a recount, which then works out the sums: an entry that was lost has lost its parent too. */
    static void relink(Journal journal, ApplicationBook application) {
        AppRef parent = wantedParent(application);
        if (parent != null
                && application.branch.joinedTo() == null
                && !closesACircle(journal.book, application, parent)) {
            journal.book.foundWrong("trees");
            link(journal.book, journal.changing(application.name), parent);
        }
    }



    private void run(List<Posting> postings) {
        due.addAll(journal.changed());
        while (!due.isEmpty()) {
            carryUp(due.remove());
        }
        for (ApplicationBook application : journal.changed()) {
            if (application.branch.hasTree()) {
                post(application, journal.before(application), postings);
            }
        }
        adopted.stream()
                .filter(child -> journal.before(child) != null)
                .forEach(child ->
                        postings.add(new Posting.Adopted(child.name, child.branch.hasTree(), child.ancestors())));
    }

    private static void post(ApplicationBook parent, @Nullable ApplicationEntry before, List<Posting> postings) {
        Branch was = before == null ? null : before.branch();
        if (before != null && was != null && was.hasTree()) {
            postings.add(new Posting.TreeChange(
                    parent.name,
                    parent.heldInTree().minus(before.subtotal().figures().held()),
                    false));
            return;
        }
        postings.add(new Posting.TreeChange(parent.name, parent.heldInTree(), true));
        if (before != null) {
            postings.add(new Posting.Adopted(parent.name, false, List.of(parent.name)));
        }
    }

    private void carryUp(ApplicationBook application) {
        ApplicationEntry before = journal.before(application);
        AppRef joined = application.branch.joinedTo();
        Subtotal was =
                given.getOrDefault(application, before == null || joined == null ? Subtotal.NONE : before.subtotal());
        AppRef wanted = wantedParent(application);
        if (before == null && application.exists()) {
            AppRef former = FormerParents.take(book, application.name);
            wanted = application.parent() == null && !application.isDefined() ? former : wanted;
        }
        int more = 0;
        if (!Objects.equals(wanted, joined)) {
            if (joined != null) {
                leave(application, joined, was);
                was = Subtotal.NONE;
            }
            if (wanted == null || !join(application, wanted)) {
                return;
            }
            more = 1;
        }
        if (wanted != null) {
            Subtotal is = application.snapshot().subtotal();
            given.put(application, is);
            add(book.application(wanted), more, is.minus(was), application);
        }
    }

    private void leave(ApplicationBook application, AppRef parent, Subtotal was) {
        application.branch = application.branch.under(null);
        book.cluster.commit.delete(StoreKeys.children(book.name, parent).key(StoreKeys.nameOf(application.name)));
        if (!application.exists()) {
            FormerParents.remember(book, application.name, parent);
        }
        add(book.application(parent), -1, Subtotal.NONE.minus(was), null);
    }

    private boolean join(ApplicationBook application, AppRef parent) {
        if (closesACircle(book, application, parent)) {
            return false;
        } else if (!application.branch.adopted()) {
            adopted.add(application);
        }
        link(book, application, parent);
        return true;
    }

    /** Kubernetes allows a circle of owners. The last to be seen of it stays at the top. */
    private static boolean closesACircle(NamespaceBook book, ApplicationBook application, AppRef parent) {
        return parent.equals(application.name)
                || book.application(parent).ancestors().contains(application.name);
    }

    private static void link(NamespaceBook book, ApplicationBook application, AppRef parent) {
        application.branch = application.branch.under(parent);
        book.cluster.commit.put(
                StoreKeys.children(book.name, parent).key(StoreKeys.nameOf(application.name)), application.name);
        Key<AppRef> ever = StoreKeys.everChildren(book.name, parent)
                .key(StoreKeys.nameOf(application.name) + "/" + book.cluster.sequence());
        if (book.cluster.commit.get(ever) == null) {
            book.cluster.commit.put(ever, application.name);
            book.cluster.timers.expireLater(ever);
        }
    }

    private void add(ApplicationBook parent, int children, Subtotal difference, @Nullable ApplicationBook child) {
        Profile was = requireNonNullElse(parent.profile, Profile.NEW);
        Profile is = child == null ? was : withNews(was, child, children > 0);
        if (children != 0 || !difference.equals(Subtotal.NONE) || !is.equals(was)) {
            journal.changing(parent.name);
            parent.branch = parent.branch.over(
                    parent.branch.children() + children, parent.branch.below().plus(difference));
            parent.profile = is;
            due.add(parent);
        }
    }

    /** Only what has changed in the child, or its next event would bring back a failure of the run before. */
    private Profile withNews(Profile parent, ApplicationBook child, boolean joining) {
        Profile is = requireNonNullElse(child.profile, Profile.NEW);
        ApplicationEntry before = joining ? null : journal.before(child);
        Profile was = before == null ? null : before.profile();
        Tags stated = child.statedTags();
        Profile told = was != null && stated.orElse(was.tags()).equals(was.tags()) ? parent : parent.withMember(stated);
        return was != null && Objects.equals(was.failure(), is.failure()) ? told : told.failedBy(is.failure());
    }

    private static @Nullable AppRef wantedParent(ApplicationBook application) {
        AppRef parent = application.profile != null && application.exists() ? application.parent() : null;
        return parent == null || Kinds.has(parent.groupKind(), Trait.SCHEDULE) ? null : parent;
    }
}
