package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import java.util.Map;

/**
 * What pods are made from.
 *
 * @param annotations only those on the allow-list
 */
@Stored("labels annotations spec")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PodTemplate(Map<String, String> labels, Map<String, String> annotations, PodSpec spec) {
    public static final PodTemplate EMPTY = new PodTemplate(Map.of(), Map.of(), PodSpec.EMPTY);
}
