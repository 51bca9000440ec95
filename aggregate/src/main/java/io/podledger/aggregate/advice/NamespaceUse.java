package io.podledger.aggregate.advice;

import io.podledger.model.Stored;
import io.podledger.model.event.Sampling;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A namespace's measured use.
 *
 * @param whole from the last poll of which every batch came
 * @param growing from the poll that is coming in
 */
@Stored("whole growing")
public record NamespaceUse(@Nullable Polled whole, Polled growing) {
    @Stored("at use")
    public record Polled(Instant at, Use use) {}

    static NamespaceUse after(@Nullable NamespaceUse before, Sampling.Batch batch, Use added) {
        boolean goesOn = before != null && before.growing.at.equals(batch.polledAt());
        var growing = new Polled(batch.polledAt(), before != null && goesOn ? before.growing.use.plus(added) : added);
        return new NamespaceUse(
                growing.use.pods() == batch.namespacePods() ? growing : before == null ? null : before.whole, growing);
    }
}
