package io.podledger.model.output;

import io.podledger.model.Position;
import io.podledger.model.Problem;
import io.podledger.model.Schema;
import io.podledger.model.Versioned;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import org.jspecify.annotations.Nullable;

/** A value of the {@code rejected} topic: what could not be read, and why. It never holds the content. */
@Schema(1)
public record Rejection(
        @Nullable String cluster,
        @Nullable String namespace,
        @Nullable String group,
        @Nullable String kind,
        @Nullable String name,
        @Nullable String uid,
        String field,
        String reason,
        Position position)
        implements Versioned {

    public static Rejection ofRecord(@Nullable String cluster, Problem problem, Position position) {
        return new Rejection(cluster, null, null, null, null, null, problem.field(), problem.reason(), position);
    }

    public static Rejection ofObject(String cluster, KubeObject object, Problem problem, Position position) {
        Meta meta = object.meta();
        return new Rejection(
                cluster,
                meta.namespace(),
                object.kind().group(),
                object.kind().kind(),
                meta.name(),
                meta.uid(),
                problem.field(),
                problem.reason(),
                position);
    }
}
