package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Quantity;
import java.util.List;
import java.util.Map;

/** A LimitRange, with its items for containers, pods and claims. */
@JsonTypeName("limitRange")
public record LimitRangeFacts(List<Item> items) implements Facts {
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Item(
            String type,
            Map<String, Quantity> min,
            Map<String, Quantity> max,
            Map<String, Quantity> defaultLimit,
            Map<String, Quantity> defaultRequest,
            Map<String, Quantity> maxLimitRequestRatio) {}
}
