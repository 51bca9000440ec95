package io.podledger.aggregate.store.entry;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * What a completion says of its application beside the figures.
 *
 * @param hasTree its meter is that of its tree
 */
@Stored("profile queue hasTree")
public record RunProfile(Profile profile, @Nullable String queue, boolean hasTree) {
    /** Null while the ingester is 0.1.0's. */
    public static @Nullable RunProfile of(@Nullable ApplicationEntry application) {
        Profile profile = application == null ? null : application.profile();
        if (application == null || profile == null) {
            return null;
        }
        ApplicationEntry.Defined defined = application.defined();
        return new RunProfile(
                profile,
                defined == null ? null : defined.queue(),
                requireNonNullElse(application.branch(), TreePosition.NONE).hasTree());
    }
}
