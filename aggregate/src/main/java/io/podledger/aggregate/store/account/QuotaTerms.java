package io.podledger.aggregate.store.account;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.QuotaFacts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A quota's limits and scopes from one time on. What is taken of it is in its account.
 *
 * @param quota absent once it is deleted. Of what it has used, it has only the keys
 * @param counted as in its record
 */
@Stored("name since quota counted")
public record QuotaTerms(
        String name, Instant since, @Nullable QuotaFacts quota, List<String> counted) {

    /** What a namespace's quota would have if it counted all that the namespace does, in thousandths. */
    public static Figures ofAll(Figures namespace) {
        return new Figures(
                namespace.held().times(1000),
                Amount.NONE,
                namespace.committed().minus(namespace.held()).times(1000),
                Amount.NONE,
                Amount.NONE);
    }
}
