package io.podledger.aggregate.admission;

import io.podledger.model.amount.Units;
import io.podledger.model.quota.Headroom;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * What a candidate asks of one resource of one quota, in thousandths.
 *
 * @param replaces what it would give back
 */
record Demand(String quota, Headroom room, BigInteger drift, BigInteger needs, BigInteger replaces) {
    /** Admission looks only at what grows, so what shrinks passes even where the quota is overdrawn. */
    BigInteger shortfall() {
        BigInteger growth = needs.subtract(replaces);
        return growth.signum() <= 0
                ? BigInteger.ZERO
                : growth.subtract(room.free()).max(BigInteger.ZERO);
    }

    boolean isShort() {
        return shortfall().signum() > 0;
    }

    double shareLeft() {
        return room.shareFreeAfter(needs.subtract(replaces));
    }

    FitAnswer.Binding binding() {
        return new FitAnswer.Binding(
                quota,
                room.key(),
                up(room.hard()),
                up(room.used()),
                up(room.held()),
                up(drift),
                up(room.pending()),
                Headroom.whole(room.free(), RoundingMode.FLOOR),
                up(needs),
                up(replaces),
                up(shortfall()));
    }

    String describe() {
        String place = Units.name(room.key()) + " in quota " + quota;
        if (!isShort()) {
            return needs.compareTo(replaces) <= 0
                    ? "it needs no more " + place + " than it has"
                    : "it needs " + show(needs) + " " + place + ", which leaves "
                            + show(room.free().subtract(needs).add(replaces));
        }
        String text = "it needs " + show(needs) + " " + place + ", which has "
                + show(room.free().add(replaces)) + " of " + show(room.hard()) + " free"
                + (replaces.signum() > 0 ? " counting its own" : "") + ": short by " + show(shortfall());
        if (drift.compareTo(shortfall()) >= 0) {
            text += "; the cause is drift: status.used says " + show(room.used()) + ", but the pods add up to "
                    + show(room.held());
        } else if (room.pending().signum() > 0) {
            text += "; " + show(room.pending()) + " is committed to pods that do not exist yet";
        }
        return text;
    }

    private String show(BigInteger thousandths) {
        return Units.human(room.key(), up(thousandths));
    }

    private static BigInteger up(BigInteger thousandths) {
        return Headroom.whole(thousandths, RoundingMode.UP);
    }
}
