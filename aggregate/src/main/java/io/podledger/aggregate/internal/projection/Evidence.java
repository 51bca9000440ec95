package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.ledger.TeamRef;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.internal.PodTrail;
import io.podledger.aggregate.store.Key;
import io.podledger.model.AppRef;
import io.podledger.model.output.Figures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where each pod has an account, notes which events moved it, and who named its team. It must follow {@link History}. */
public final class Evidence implements Projection {
    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        if (!book.cluster.keeping.pods()) {
            return;
        }
        for (Posting posting : postings) {
            if (posting instanceof Posting.Change change
                    && change.pod() != null
                    && !change.figures().equals(Figures.NONE)) {
                // What is taken off says nothing new of its team, and its application may have gone with it.
                note(
                        book,
                        change.pod().uid(),
                        change.figures().hasNegative() ? null : sourceOf(book, change.application(), change.team()));
            } else if (posting instanceof Posting.Backdated late && late.pod() != null) {
                note(
                        book,
                        late.pod().uid(),
                        late.figures().hasNegative() ? null : sourceOf(book, late.application(), late.team()));
            } else if (posting instanceof Posting.Reassigned moved) {
                String source = sourceOf(book, moved.application(), new TeamRef(moved.to(), true, true));
                String application = StoreKeys.nameOf(moved.application());
                book
                        .cluster
                        .commit
                        .rows(
                                StoreKeys.accounts(book.cluster.name, Subject.Type.POD)
                                        .under(book.name.namespace())
                                        .under(application),
                                null,
                                Integer.MAX_VALUE,
                                account -> !account.isEmptySince(moved.at()))
                        .stream()
                        .map(row ->
                                new Subject(Subject.Type.POD, book.name.namespace(), application + "/" + row.name()))
                        .filter(pod -> pod.payer() != null && pod.payer().inherited())
                        .forEach(pod -> note(book, pod.podUid(), source));
            }
        }
    }

    private static void note(NamespaceBook book, String uid, @Nullable String source) {
        Key<PodTrail> key = StoreKeys.podTrail(book.name, uid);
        book.cluster.commit.put(
                key,
                requireNonNullElse(book.cluster.commit.get(key), PodTrail.NONE)
                        .with(book.cluster.position().offset(), source));
    }

    private static @Nullable String sourceOf(NamespaceBook book, AppRef application, TeamRef team) {
        if (team.name() == null || !team.inherited()) {
            return team.name() == null ? null : "pod";
        }
        AppRef namer = team.itemized() ? book.application(application).namerOfItsTeam() : null;
        return namer == null ? "namespace" : namer.kind() + "/" + namer.name();
    }
}
