package io.podledger.aggregate.accounts;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Payer;
import io.podledger.aggregate.store.account.Subject;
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
    static void forEach(NamespaceState state, Delta.Reassigned change, Mover mover) {
        String namespace = state.name.namespace();
        String application = StoreKeys.nameOf(change.application());
        for (Subject.Type type : state.cluster.config.pods()
                ? List.of(Subject.Type.SHARE, Subject.Type.POD)
                : List.of(Subject.Type.SHARE)) {
            for (Row<Account> row : state.cluster.commit.rows(
                    StoreKeys.accounts(state.cluster.name, type)
                            .under(namespace)
                            .under(application),
                    null,
                    Integer.MAX_VALUE,
                    account -> !account.isEmptySince(change.at()))) {
                var subject = new Subject(type, namespace, application + "/" + row.name());
                Payer payer = subject.payer();
                if (payer != null && payer.inherited() && !Objects.equals(payer.team(), change.to())) {
                    AccountRow whole = AccountRow.of(state, subject);
                    mover.move(
                            whole,
                            whole,
                            AccountRow.of(state, subject.paidBy(new Payer(change.to(), true, payer.nodeClass()))));
                    if (type == Subject.Type.SHARE) {
                        mover.move(
                                whole,
                                AccountRow.ofTeam(state, payer.team(), payer.nodeClass()),
                                AccountRow.ofTeam(state, change.to(), payer.nodeClass()));
                    }
                }
            }
        }
    }
}
