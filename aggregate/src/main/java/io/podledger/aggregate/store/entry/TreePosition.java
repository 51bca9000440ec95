package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * An application's place in a tree.
 *
 * @param joinedTo the parent whose sums have it
 * @param adopted it has had a parent, whose meter took over what it had consumed until then
 * @param hasTree it has had a child, and so has an account of its whole tree
 * @param below the sum of its children's trees
 */
@Stored("joinedTo adopted children hasTree below")
public record TreePosition(@Nullable AppRef joinedTo, boolean adopted, long children, boolean hasTree, Subtotal below) {
    public static final TreePosition NONE = new TreePosition(null, false, 0, false, Subtotal.NONE);

    public TreePosition under(@Nullable AppRef parent) {
        return new TreePosition(parent, true, children, hasTree, below);
    }

    public TreePosition over(long count, Subtotal sum) {
        return new TreePosition(joinedTo, adopted, count, hasTree || count > 0, sum);
    }
}
