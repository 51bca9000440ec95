package io.podledger.model.output;

import io.podledger.model.Stored;
import io.podledger.model.facts.Requirement;
import java.util.List;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.Position;
import io.podledger.model.Problem;
import io.podledger.model.Versioned;
import io.podledger.model.internal.Schema;
import io.podledger.model.rules.Definition;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How many pods a long-running application wants, and which pods are its own. */
@Stored("replicas selector")
public record Scale(long replicas, @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Requirement> selector) {}
