package io.podledger.kinds.batch;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.MultiKueue;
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
 * @param suspended it makes no pods until something lets it: a queue, a lock or a person
 * @param exclusive it is a schedule that never has two runs at once
 * @param queue the one of its own scheduler
 * @param elsewhere its pods are made in another cluster
 */
@Stored(tag = "BatchFacts", value = "pods suspended queue status exclusive elsewhere")
@JsonTypeName("batch")
public record BatchFacts(
        @Nullable BatchPods pods,
        boolean suspended,
        @Nullable String queue,
        BatchStatus status,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean exclusive,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean elsewhere)
        implements SharedFacts {

    /** A spec that cannot be read flags the object, and does not hide its status. */
    public static BatchFacts of(Field spec, Function<Field, BatchPods> pods, boolean suspended, BatchStatus status) {
        return new BatchFacts(
                spec.attempt(field -> pods.apply(field.require())), suspended, null, status, false, false);
    }

    public BatchFacts inQueue(String name) {
        return new BatchFacts(pods, suspended, name, status, exclusive, elsewhere);
    }

    /** With the part of its spec that can say {@code managedBy}. */
    public BatchFacts managedAs(Field holder) {
        return new BatchFacts(pods, suspended, queue, status, exclusive, MultiKueue.manages(holder));
    }

    public BatchFacts exclusiveIf(boolean single) {
        return new BatchFacts(pods, suspended, queue, status, single, elsewhere);
    }

    @Override
    public KindSpec<?> rulesAs(GroupKind kind) {
        return BatchKinds.job(kind, "", "", unread -> this);
    }
}
