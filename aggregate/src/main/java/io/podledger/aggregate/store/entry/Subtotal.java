package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;

/** What some applications of one tree add up to. What a parent and its children both declare, or both wait for, is in it once. */
@Stored("figures waiting")
public record Subtotal(Figures figures, Amount waiting) {
    public static final Subtotal NONE = new Subtotal(Figures.NONE, Amount.NONE);

    public Subtotal plus(Subtotal other) {
        return new Subtotal(figures.plus(other.figures), waiting.plus(other.waiting));
    }

    public Subtotal minus(Subtotal other) {
        return new Subtotal(figures.minus(other.figures), waiting.minus(other.waiting));
    }
}
