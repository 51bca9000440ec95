package io.podledger.api.access;

import io.podledger.aggregate.query.Grant;
import io.podledger.model.Failure;
import java.util.Set;

/** The name goes into the log with what it asks. */
public record Caller(Grant grant, Set<Right> rights, String name) {
    public boolean mayRead() {
        return !rights.contains(Right.ADMIT) && !rights.contains(Right.METRICS);
    }

    public Caller with(Right right) {
        if (!rights.contains(right)) {
            throw new Failure(Failure.Cause.DENIED, "this needs a token with " + right.word());
        }
        return this;
    }
}
