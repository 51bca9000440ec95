package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.AppRef;
import io.podledger.model.Position;
import io.podledger.model.Problem;
import io.podledger.model.Versioned;
import io.podledger.model.internal.Schema;
import io.podledger.model.rules.Definition;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A value of the {@code applications} topic.
 *
 * @param uid of the defining object; absent, like the generation and the state, while only its pods are known
 * @param problem why the defining object could not be read or sized
 */
@Schema(1)
public record ApplicationRecord(
        String cluster,
        String namespace,
        String group,
        String kind,
        String name,
        @Nullable String uid,
        @Nullable Long generation,
        @Nullable String state,
        @Nullable AppRef parent,
        @JsonUnwrapped Definition.@Nullable Scale scale,
        @JsonUnwrapped Figures.Capped figures,
        @Nullable Problem problem,
        Instant changedAt,
        Position position)
        implements Versioned {}
