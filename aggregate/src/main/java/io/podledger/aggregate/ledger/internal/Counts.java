package io.podledger.aggregate.ledger.internal;

import io.podledger.model.Stored;
import io.podledger.model.Amount;
import java.util.List;

/**
 * What a namespace's quotas count beside pods.
 *
 * @param objects by the keys that count them
 * @param counted the quotas' keys whose kinds are followed
 */
@Stored("objects counted")
public record Counts(Amount objects, List<String> counted) {
    public static final Counts NONE = new Counts(Amount.NONE, List.of());
}
