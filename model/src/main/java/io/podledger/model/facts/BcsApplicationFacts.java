package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A BlueKing BCS Application. Its resources are on its TaskGroups. */
@JsonTypeName("bcsApplication")
public record BcsApplicationFacts(
        String status,
        long instances,
        @Nullable Instant updateTime,
        @Nullable String message) implements Facts {}
