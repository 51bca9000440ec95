package io.podledger.aggregate.store.account;

import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/** A pod, and the class of the node that it is on. */
@Stored("name uid nodeClass")
public record PodRef(String name, String uid, @Nullable String nodeClass) {
    public PodRef on(@Nullable String other) {
        return new PodRef(name, uid, other);
    }
}
