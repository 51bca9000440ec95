package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Which nodes a pod may be on.
 *
 * @param anyOf the terms of its required node affinity
 */
@Stored("selector anyOf tolerations")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Placement(List<Requirement> selector, List<List<Requirement>> anyOf, List<Taint.Toleration> tolerations) {
    public static final Placement ANYWHERE = new Placement(List.of(), List.of(), List.of());

    /** The key under which a term asks for a node's name. No label can have it. */
    public static final String NODE_NAME = "/name";

    public boolean selects(Map<String, String> labels) {
        return selects(labels, key -> true);
    }

    /** By those of its requirements whose keys count. */
    public boolean selects(Map<String, String> labels, Predicate<String> counts) {
        Predicate<List<Requirement>> met = terms ->
                terms.stream().allMatch(term -> !counts.test(term.key()) || term.isMetBy(labels.get(term.key())));
        return met.test(selector) && (anyOf.isEmpty() || anyOf.stream().anyMatch(met));
    }
}
