package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.AppRef;
import io.podledger.model.Position;
import io.podledger.model.Problem;
import io.podledger.model.Schema;
import io.podledger.model.Versioned;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.Map;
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
        @JsonUnwrapped @Nullable Scale scale,
        @JsonUnwrapped Figures.Capped figures,
        @Nullable Problem problem,
        Instant changedAt,
        Position position,
        @JsonUnwrapped Description description)
        implements Versioned {

    /**
     * Whose it is, and its place in a tree.
     *
     * @param topLevel absent if that is this application
     * @param waiting what it and its descendants will ask for when they are no longer suspended
     * @param tree for a parent: its own figures and those of all its descendants
     */
    public record Description(
            @Nullable String team,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> labels,
            @Nullable String queue,
            @Nullable AppRef topLevel,
            Amount waiting,
            Figures.@Nullable Capped tree,
            @Nullable Amount reserved) {}
}
