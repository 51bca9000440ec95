package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.store.Row;
import io.podledger.model.AppRef;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.internal.profile.Profile;
import io.podledger.model.internal.profile.Tags;
import java.util.ArrayDeque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the team, the labels and the top-level application that each application shows, and who pays for it, and hands changes down. */
final class Tagging {
    private Tagging() {}

    /** For those that the event has changed, and their descendants. */
    static void settle(Journal journal) {
        NamespaceBook book = journal.book;
        for (ApplicationBook application : journal.changed()) {
            // A schedule keeps no list of its runs.
            if (Kinds.has(application.name.groupKind(), Trait.SCHEDULE)) {
                ApplicationEntry before = journal.before(application);
                ApplicationEntry.Defined was = before == null ? null : before.defined();
                book.retagDue |= application.profile != null
                        && !application
                                .statedTags()
                                .equals(was == null ? Tags.NONE : Tags.of(was.team(), was.labels()));
            }
        }
        var due = new ArrayDeque<>(journal.changed());
        while (!due.isEmpty()) {
            ApplicationBook application = due.remove();
            Profile was = application.profile;
            Profile is = was == null || !application.exists() ? null : shown(book, application, was);
            if (is != null && !is.equals(was)) {
                journal.changing(application.name).profile = is;
                if (application.branch.children() > 0) {
                    book.cluster
                            .commit
                            .rows(StoreKeys.children(book.name, application.name))
                            .forEach(child -> due.add(book.application(child.value())));
                }
            }
        }
    }

    /** In a journal of its own: the scan writes out the applications that wait. */
    static void retagAll(Journal journal) {
        NamespaceBook book = journal.book;
        for (Row<ApplicationEntry> row :
                book.cluster.commit.rows(StoreKeys.applications(book.name.cluster()).under(book.name.namespace()))) {
            check(journal, book.application(row.value().application()));
        }
    }

    /** Enters it among the changed if it shows what it should not. */
    static void check(Journal journal, ApplicationBook application) {
        Profile was = application.profile;
        if (was != null && !shown(journal.book, application, was).equals(was)) {
            journal.changing(application.name);
        }
    }

private static Profile shown(NamespaceBook book, ApplicationBook application, Profile profile) {
Tags tags = Tags.NONE; String payer = null;
for (ApplicationBook next : application.lineage()) { tags = tags.orElse(next.statedTags()); payer = payer != null || next.profile == null ? payer : next.profile.ownTeam(); }
ApplicationBook top = application.topLevel();
return profile.shownAs(tags.orElse(Tags.of(book.team(), Map.of())), top.equals(application) ? null : top.name, payer == null ? book.team() : payer); }


}
