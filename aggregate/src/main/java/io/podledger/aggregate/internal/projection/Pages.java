package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Stretch;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Failure;
import java.time.Instant;
import java.util.List;

/** Reads an account's history. */
public final class Pages {
    private Pages() {}

    /** The page that a time falls in. */
    public static Stretch at(Account account, Instant time, StoreReader store, String cluster, Subject subject) {
        if (!time.isBefore(account.latest().start().from())) {
            return account.latest();
        } else if (time.isBefore(account.opened())) {
            return Page.emptyFrom(time).stored();
        }
        List<Row<Stretch>> ending =
                store.rows(StoreKeys.pages(cluster, subject), StoreKeys.ascending(time.toEpochMilli()), 1);
        if (ending.isEmpty() || ending.get(0).value().start().from().isAfter(time)) {
            throw Failure.outOfRange("the history of " + time + " has expired: `podledger replay` can recompute it");
        }
        return ending.get(0).value();
    }
}
