package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.RunMarks;
import io.podledger.aggregate.store.entry.Subtotal;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.store.entry.TreeLink;
import io.podledger.aggregate.store.entry.TreePosition;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries what one event changed in some applications up to their ancestors. The work follows a tree's depth, and not its size. */
final class ApplicationTrees {
    private final ChangeSet changes;
    private final NamespaceState namespace;
    private final Deque<ApplicationState> due = new ArrayDeque<>();

    /** What the parent's sum has of each, where this event has changed that. */
    private final Map<ApplicationState, Subtotal> given = new HashMap<>();

    private ApplicationTrees(ChangeSet changes) {
        this.changes = changes;
        this.namespace = changes.namespace;
    }

    static void settle(ChangeSet changes) {
        for (ApplicationState application : changes.changed()) {
            if (!application.branch.equals(TreePosition.NONE)
                    || wantedParent(application) != null
                    || (changes.before(application) == null
                            && FormerParents.isKnown(changes.namespace, application.name))) {
                new ApplicationTrees(changes).run();
                return;
            }
        }
    }

    /** For a recount, which then works out the sums: an entry that was lost has lost its parent too. */
    static void relink(ChangeSet changes, ApplicationState application) {
        AppRef parent = wantedParent(application);
        if (parent != null
                && application.branch.joinedTo() == null
                && !closesACircle(changes.namespace, application, parent)) {
            changes.namespace.foundWrong("trees");
            link(changes.namespace, changes.changing(application.name), parent);
        }
    }

    private void run() {
        due.addAll(changes.changed());
        while (!due.isEmpty()) {
            carryUp(due.remove());
        }
    }

    private void carryUp(ApplicationState application) {
        ApplicationEntry before = changes.before(application);
        AppRef joined = application.branch.joinedTo();
        Subtotal was =
                given.getOrDefault(application, before == null || joined == null ? Subtotal.NONE : before.subtotal());
        AppRef wanted = wantedParent(application);
        if (before == null && application.exists()) {
            AppRef former = FormerParents.take(namespace, application.name);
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
            add(namespace.application(wanted), more, is.minus(was), application);
        }
    }

    private void leave(ApplicationState application, AppRef parent, Subtotal was) {
        application.branch = application.branch.under(null);
        namespace.cluster.commit.delete(
                StoreKeys.children(namespace.name, parent).key(StoreKeys.nameOf(application.name)));
        if (!application.exists()) {
            FormerParents.remember(namespace, application.name, parent);
        }
        add(namespace.application(parent), -1, Subtotal.NONE.minus(was), null);
    }

    private boolean join(ApplicationState application, AppRef parent) {
        if (closesACircle(namespace, application, parent)) {
            return false;
        }
        link(namespace, application, parent);
        return true;
    }

    /** Kubernetes allows a circle of owners. The last to be seen of it stays at the top. */
    private static boolean closesACircle(NamespaceState namespace, ApplicationState application, AppRef parent) {
        return parent.equals(application.name)
                || namespace.application(parent).ancestors().contains(application.name);
    }

    private static void link(NamespaceState namespace, ApplicationState application, AppRef parent) {
        application.branch = application.branch.under(parent);
        namespace.cluster.commit.put(
                StoreKeys.children(namespace.name, parent).key(StoreKeys.nameOf(application.name)), application.name);
        namespace.cluster.commit.put(
                StoreKeys.links(namespace.name, parent).key(StoreKeys.nameOf(application.name)),
                new TreeLink(namespace.name.namespace(), parent, application.name));
    }

    private void add(ApplicationState parent, int children, Subtotal difference, @Nullable ApplicationState child) {
        Profile was = requireNonNullElse(parent.profile, Profile.NEW);
        Profile is = child == null ? was : withNews(was, child, children > 0);
        if (children != 0 || !difference.equals(Subtotal.NONE) || !is.equals(was)) {
            changes.changing(parent.name);
            parent.branch = parent.branch.over(
                    parent.branch.children() + children, parent.branch.below().plus(difference));
            parent.profile = is;
            due.add(parent);
        }
    }

    /** Only what has changed in the child, or its next event would bring back a failure of the run before. */
    private Profile withNews(Profile parent, ApplicationState child, boolean joining) {
        Profile is = requireNonNullElse(child.profile, Profile.NEW);
        ApplicationEntry before = joining ? null : changes.before(child);
        Profile was = before == null ? null : before.profile();
        Tags stated = child.statedTags();
        Profile told = was != null && stated.orElse(was.tags()).equals(was.tags()) ? parent : parent.withMember(stated);
        return (was != null && Objects.equals(was.failure(), is.failure()) ? told : told.failedBy(is.failure()))
                .marked(marks -> marks.withNews(was == null ? RunMarks.NONE : was.run(), is.run()));
    }

    private static @Nullable AppRef wantedParent(ApplicationState application) {
        AppRef parent = application.exists() ? application.parent() : null;
        return parent == null || Kinds.has(parent.groupKind(), Trait.SCHEDULE) ? null : parent;
    }
}
