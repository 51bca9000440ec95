package io.podledger.aggregate.ledger;

import io.podledger.model.Amount;
import io.podledger.model.output.Figures;
import java.time.Duration;
import java.time.Instant;

/**
 * An account's figures from one change until the next, with the running integrals up to that change. Any window's
 * consumption is then a difference of two look-ups, however long the window is.
 *
 * @param held this and the next two are amounts multiplied by milliseconds
 */
public record Balance(Instant from, Figures figures, Amount held, Amount placed, Amount committed) {
    public enum Basis {
        HELD,
        PLACED,
        COMMITTED
    }

    public static Balance empty(Instant from) {
        return new Balance(from, Figures.NONE, Amount.NONE, Amount.NONE, Amount.NONE);
    }

    /** All that was consumed before a time at which this balance stood. */
    public Amount accruedBy(Instant time, Basis basis) {
        long millis = Duration.between(from, time).toMillis();
        return switch (basis) {
            case HELD -> held.plus(figures.held().times(millis));
            case PLACED -> placed.plus(figures.placed().times(millis));
            case COMMITTED -> committed.plus(figures.committed().times(millis));
        };
    }

    Balance changed(Instant time, Figures by) {
        return new Balance(
                time,
                figures.plus(by),
                accruedBy(time, Basis.HELD),
                accruedBy(time, Basis.PLACED),
                accruedBy(time, Basis.COMMITTED));
    }
}
