package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.internal.Payer;
import io.podledger.aggregate.store.Row;
import java.util.List;
import java.util.Objects;

/** The accounts that an application's new team takes over. */
final class Reassignment {
    private Reassignment() {}

    /** Takes one of the application's own accounts, and a pair of those between which all that it has must move. */
    interface Mover {
        void move(AccountRow whole, AccountRow from, AccountRow to);
    }

    /** Only those that have had figures since it took effect. */
    static void forEach(NamespaceBook book, Posting.Reassigned change, Mover mover) {
        String namespace = book.name.namespace();
        String application = StoreKeys.nameOf(change.application());
        for (Subject.Type type : book.cluster.keeping.pods()
                ? List.of(Subject.Type.SHARE, Subject.Type.POD)
                : List.of(Subject.Type.SHARE)) {
            for (Row<Account> row : book.cluster.commit.rows(
                    StoreKeys.accounts(book.cluster.name, type).under(namespace).under(application),
                    null,
                    Integer.MAX_VALUE,
                    account -> !account.isEmptySince(change.at()))) {
                var subject = new Subject(type, namespace, application + "/" + row.name());
                Payer payer = subject.payer();
                if (payer != null && payer.inherited() && !Objects.equals(payer.team(), change.to())) {
                    AccountRow whole = AccountRow.of(book, subject);
                    mover.move(
                            whole,
                            whole,
                            AccountRow.of(book, subject.paidBy(new Payer(change.to(), true, payer.nodeClass()))));
                    if (type == Subject.Type.SHARE) {
                        mover.move(
                                whole,
                                AccountRow.ofTeam(book, payer.team(), payer.nodeClass()),
                                AccountRow.ofTeam(book, change.to(), payer.nodeClass()));
                    }
                }
            }
        }
    }
}
