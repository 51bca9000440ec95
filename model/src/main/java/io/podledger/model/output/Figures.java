package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Amount;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** The five figures of an application or a namespace, exact. */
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

    public Figures negated() {
        return NONE.minus(this);
    }

    /** The figures as they are published. */
    public Capped capped() {
        boolean capped = Stream.of(held, placed, declared, committed, recurring).anyMatch(Amount::exceedsCap);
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

    private Figures combine(Figures other, BinaryOperator<Amount> operator) {
        return new Figures(
                operator.apply(held, other.held),
                operator.apply(placed, other.placed),
                operator.apply(declared, other.declared),
                operator.apply(committed, other.committed),
                operator.apply(recurring, other.recurring));
    }
}
