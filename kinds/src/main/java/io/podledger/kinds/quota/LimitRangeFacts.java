package io.podledger.kinds.quota;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import java.util.List;
import java.util.Map;

/** A LimitRange, with its items for containers, pods and claims. */
@Stored(tag = "LimitRangeFacts", value = "items")
@JsonTypeName("limitRange")
public record LimitRangeFacts(List<Item> items) implements Facts {
    @Stored("type min max defaultLimit defaultRequest maxLimitRequestRatio")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Item(
            String type,
            Map<String, Quantity> min,
            Map<String, Quantity> max,
            Map<String, Quantity> defaultLimit,
            Map<String, Quantity> defaultRequest,
            Map<String, Quantity> maxLimitRequestRatio) {}
}
