package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The run of one object, from when it is first seen until the spans of its time are no longer stored.
 *
 * @param uid of its object
 * @param meter what it consumed in the time whose spans are no longer stored
 * @param foundInFirstSync it may have had pods before the records begin
 */
@Stored("namespace application uid meter foundInFirstSync endedAt")
public record RunEntry(
        String namespace,
        AppRef application,
        String uid,
        Meter meter,
        boolean foundInFirstSync,
        @Nullable Instant endedAt) {

    public RunEntry with(Meter read) {
        return new RunEntry(namespace, application, uid, read, foundInFirstSync, endedAt);
    }

    public RunEntry ended(Instant at) {
        return new RunEntry(namespace, application, uid, meter, foundInFirstSync, at);
    }
}
