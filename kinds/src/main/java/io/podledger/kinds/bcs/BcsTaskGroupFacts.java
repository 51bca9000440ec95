package io.podledger.kinds.bcs;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A BlueKing BCS TaskGroup, which stands in for a pod. */
@Stored(tag = "BcsTaskGroupFacts", value = "appId status hostName requests")
@JsonTypeName("bcsTaskGroup")
public record BcsTaskGroupFacts(
        String appId, String status, @Nullable String hostName, Map<String, Quantity> requests) implements Facts {}
