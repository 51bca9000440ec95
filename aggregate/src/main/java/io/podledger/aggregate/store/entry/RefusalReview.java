package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.output.Refused;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the applications that lack pods, in a namespace that has some.
 *
 * @param due something has changed since they were last judged
 * @param suspects no others lack pods; absent if any may
 */
@Stored("due refused suspects")
public record RefusalReview(
        boolean due, @Nullable Refused refused, @Nullable List<AppRef> suspects) {

    /** The namespace's entry is written again for every change. */
    private static final int MOST_SUSPECTS = 32;

    public RefusalReview {
        suspects = suspects == null || suspects.size() > MOST_SUSPECTS ? null : suspects;
    }

    public RefusalReview alsoSuspecting(AppRef application) {
        return suspects == null || suspects.contains(application)
                ? this
                : new RefusalReview(
                        due,
                        refused,
                        Stream.concat(suspects.stream(), Stream.of(application)).toList());
    }
}
