package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * An application's place in a tree.
 *
 * @param joinedTo the parent whose sums have it
 * @param hasTree it has had a child
 * @param below the sum of its children's trees
 */
@Stored(value = "joinedTo - children hasTree below", retired = boolean.class)
public record TreePosition(@Nullable AppRef joinedTo, long children, boolean hasTree, Subtotal below) {
    public static final TreePosition NONE = new TreePosition(null, 0, false, Subtotal.NONE);

    public TreePosition under(@Nullable AppRef parent) {
        return new TreePosition(parent, children, hasTree, below);
    }

    public TreePosition over(long count, Subtotal sum) {
        return new TreePosition(joinedTo, count, hasTree || count > 0, sum);
    }
}
