package io.podledger.history.past;

import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.span.Span;

/** The figure that a question about the past adds up. */
public enum Basis {
    HELD,
    PLACED,
    COMMITTED,
    /** What pods were measured to use, beside what was placed. */
    USED;

    public boolean countsOnlyPlaced() {
        return this == PLACED || this == USED;
    }

    /** The spans that it is made of. */
    public boolean has(Span.Type type) {
        return type.holds()
                || (this == COMMITTED && type == Span.Type.UNSTARTED)
                || (this == USED && type == Span.Type.USED);
    }

    /** Whether changes to that kind move it. */
    public boolean restsOn(GroupKind kind) {
        return Kinds.has(kind, Trait.HOLDS) || (this == COMMITTED && Kinds.mayHave(kind, Trait.DECLARES));
    }
}
