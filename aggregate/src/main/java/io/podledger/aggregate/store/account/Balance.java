package io.podledger.aggregate.store.account;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;

/**
 * An account's figures at an instant, with the running integrals up to it. Any window's consumption is then a
 * difference of two look-ups, however long the window is.
 *
 * @param held this and the next two are amounts multiplied by milliseconds
 */
@Stored("from figures held placed committed")
public record Balance(Instant from, Figures figures, Amount held, Amount placed, Amount committed) {
    public enum Basis {
        HELD,
        PLACED,
        COMMITTED;

        Amount of(Figures figures) {
            return this == HELD ? figures.held() : this == PLACED ? figures.placed() : figures.committed();
        }
    }

    Amount accrued(Basis basis) {
        return basis == Basis.HELD ? held : basis == Basis.PLACED ? placed : committed;
    }
}
