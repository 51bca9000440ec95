package io.podledger.kinds.batch;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.SharedFacts;
import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operator's object that makes pods, directly or through children.
 *
 * @param pods absent if its spec could not be read; the status still tells how the run goes
 * @param exclusive it is a schedule that never has two runs at once
 * @param queue the one of its own scheduler
 */
@Stored(tag = "BatchFacts", value = "pods suspended queue status exclusive")
@JsonTypeName("batch")
public record BatchFacts(
        @Nullable BatchPods pods,
        boolean suspended,
        @Nullable String queue,
        BatchStatus status,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean exclusive)
        implements SharedFacts {

    /** A spec that cannot be read flags the object, and does not hide its status. */
    public static BatchFacts of(Field spec, Function<Field, BatchPods> pods, boolean suspended, BatchStatus status) {
        return new BatchFacts(spec.attempt(field -> pods.apply(field.require())), suspended, null, status, false);
    }

    public BatchFacts inQueue(String name) {
        return new BatchFacts(pods, suspended, name, status, exclusive);
    }

    public BatchFacts exclusiveIf(boolean single) {
        return new BatchFacts(pods, suspended, queue, status, single);
    }

    @Override
    public KindSpec<?> rulesAs(GroupKind kind) {
        return BatchKinds.job(kind, "", "", unread -> this);
    }
}
