package io.podledger.aggregate.store.entry;

import io.podledger.kinds.spi.Holding;
import io.podledger.model.AppRef;
import io.podledger.model.Problem;
import io.podledger.model.Stored;
import io.podledger.model.facts.KubeObject;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored object. What it added to the totals is stored with it, so that exactly that is taken off again.
 *
 * @param object its last readable facts
 * @param problem why its latest version could not be read
 * @param touched the offset of the last event about it, by which a sweep knows that a list had it
 * @param defines the application that it is the defining object of
 * @param labels those that are kept
 * @param seenAt when it was last seen outside a gap
 */
@Stored(ObjectEntry.LAYOUT)
public record ObjectEntry(
        KubeObject object,
        @Nullable Problem problem,
        long touched,
        @Nullable Holding holding,
        @Nullable AppRef defines,
        @Nullable Run run,
        @Nullable String team,
        Map<String, String> labels,
        @Nullable Instant seenAt) {
    public static final String LAYOUT = "object problem touched holding defines run team labels seenAt";
}
