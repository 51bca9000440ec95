package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import java.util.List;

/**
 * What a namespace's quotas count beside pods.
 *
 * @param objects by the keys that count them
 * @param counted the quotas' keys whose kinds are followed
 */
@Stored("objects counted")
public record ObjectCounts(Amount objects, List<String> counted) {
    public static final ObjectCounts NONE = new ObjectCounts(Amount.NONE, List.of());
}
