package io.podledger.model.internal.kind.cluster;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Quantity;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.Resources;
import java.util.Map;

@JsonTypeName("node")
public record NodeFacts(Map<String, Quantity> allocatable) implements Facts {
    /** If it were empty. */
    public boolean couldHold(Resources pod) {
        return pod.requests().entrySet().stream()
                .allMatch(request ->
                        request.getValue().compareTo(allocatable.getOrDefault(request.getKey(), Quantity.ZERO)) <= 0);
    }
}
