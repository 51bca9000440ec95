package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Amount;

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
        return new Figures(
                held.plus(other.held),
                placed.plus(other.placed),
                declared.plus(other.declared),
                committed.plus(other.committed),
                recurring.plus(other.recurring));
    }

    public Figures minus(Figures other) {
        return new Figures(
                held.minus(other.held),
                placed.minus(other.placed),
                declared.minus(other.declared),
                committed.minus(other.committed),
                recurring.minus(other.recurring));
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
}
