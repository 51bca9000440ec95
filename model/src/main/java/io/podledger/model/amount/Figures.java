package io.podledger.model.amount;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import java.util.function.BinaryOperator;

/** The five figures of an application or a namespace, exact. */
@Stored("held placed declared committed recurring")
public record Figures(Amount held, Amount placed, Amount declared, Amount committed, Amount recurring) {
    public static final Figures NONE = new Figures(Amount.NONE, Amount.NONE, Amount.NONE, Amount.NONE, Amount.NONE);

    /** A job counts before its pods exist, and never twice. */
    public static Figures ofApplication(Amount held, Amount placed, Amount declared, Amount recurring) {
        return new Figures(held, placed, declared, held.max(declared), recurring);
    }

    public static Figures ofPods(Amount held, Amount placed) {
        return ofApplication(held, placed, Amount.NONE, Amount.NONE);
    }

    public Figures plus(Figures other) {
        return combine(other, Amount::plus);
    }

    public Figures minus(Figures other) {
        return combine(other, Amount::minus);
    }

    /** Pods that run have the same amount in three figures, which is then worked out and kept once. */
    @SuppressWarnings("ReferenceEquality") // Only a short cut.
    private Figures combine(Figures other, BinaryOperator<Amount> operator) {
        Amount sum = operator.apply(held, other.held);
        return new Figures(
                sum,
                placed == held && other.placed == other.held ? sum : operator.apply(placed, other.placed),
                operator.apply(declared, other.declared),
                committed == held && other.committed == other.held ? sum : operator.apply(committed, other.committed),
                operator.apply(recurring, other.recurring));
    }

    public Figures negated() {
        return NONE.minus(this);
    }

    /** The figures as they are published. */
    public Capped capped() {
        boolean capped = held.exceedsCap()
                || placed.exceedsCap()
                || declared.exceedsCap()
                || committed.exceedsCap()
                || recurring.exceedsCap();
        return new Capped(
                held.capped(), placed.capped(), declared.capped(), committed.capped(), recurring.capped(), capped);
    }

    public record Capped(
            Amount held,
            Amount placed,
            Amount declared,
            Amount committed,
            Amount recurring,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean capped) {}

    /** No objects add up to such figures. */
    public boolean hasNegative() {
        return held.hasNegative()
                || placed.hasNegative()
                || declared.hasNegative()
                || committed.hasNegative()
                || recurring.hasNegative();
    }
}
