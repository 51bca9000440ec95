package io.podledger.aggregate.store.entry;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * What a completion says of its application beside the figures.
 *
 * @param hasTree it has had a child
 */
@Stored("profile queue hasTree")
public record RunProfile(Profile profile, @Nullable String queue, boolean hasTree) {
    public static RunProfile of(ApplicationEntry application) {
        ApplicationEntry.Defined defined = application.defined();
        return new RunProfile(
                requireNonNullElse(application.profile(), Profile.NEW),
                defined == null ? null : defined.queue(),
                requireNonNullElse(application.branch(), TreePosition.NONE).hasTree());
    }
}
