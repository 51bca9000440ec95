package io.podledger.kinds.kueue;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;

@Stored(tag = "LocalQueueFacts", value = "clusterQueue stopped")
@JsonTypeName("localQueue")
public record LocalQueueFacts(
        String clusterQueue,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean stopped) implements Facts {}
