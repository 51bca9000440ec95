package io.podledger.aggregate.ledger;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * The resources and priority classes that a namespace has used. Tenants choose these names, and each is repeated
 * through the namespace's totals and history. Without a bound, one tenant could grow an entry past what Kafka takes,
 * and so stop the books of all.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Vocabulary(List<String> resources, List<String> priorityClasses) {}
