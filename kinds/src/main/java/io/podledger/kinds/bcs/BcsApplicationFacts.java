package io.podledger.kinds.bcs;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A BlueKing BCS Application. Its resources are on its TaskGroups. */
@Stored(tag = "BcsApplicationFacts", value = "status instances updateTime message")
@JsonTypeName("bcsApplication")
public record BcsApplicationFacts(
        String status,
        long instances,
        @Nullable Instant updateTime,
        @Nullable String message) implements Facts {}
