package io.podledger.model.event;

import io.podledger.model.Failure;
import io.podledger.model.Schemas;
import java.math.BigInteger;

/** A record from a newer podledger stops its reader: to skip it would leave wrong totals for good. */
public final class NewerSchema {
    private NewerSchema() {}

    /** Throws a Failure if the stated schema is beyond the one that this release has for such records. */
    public static void refuse(BigInteger stated, Class<?> type) {
        int known = Schemas.of(type);
        if (stated.compareTo(BigInteger.valueOf(known)) > 0) {
            throw Failure.badInput(
                    "a record has schema " + stated + ", and this podledger reads up to " + known + ": upgrade it");
        }
    }
}
