package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import io.podledger.model.facts.Requirement;
import java.util.List;

/** How many pods a long-running application wants, and which pods are its own. */
@Stored("replicas selector")
public record Scale(
        long replicas,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Requirement> selector) {}
