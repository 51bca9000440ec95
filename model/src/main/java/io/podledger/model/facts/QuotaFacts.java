package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import java.util.List;
import java.util.Map;

/**
 * A ResourceQuota.
 *
 * @param hard what admission enforces: {@code status.hard}, or the spec's until there is a status
 * @param scopes {@code spec.scopes}, each as an {@code Exists} term, and the scope selector's terms
 */
@Stored(tag = "QuotaFacts", value = "hard used scopes")
@JsonTypeName("quota")
public record QuotaFacts(Map<String, Quantity> hard, Map<String, Quantity> used, List<Requirement> scopes)
        implements Facts {}
