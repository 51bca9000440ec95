package io.podledger.aggregate.ledger.internal;

import io.podledger.model.Stored;
import io.podledger.model.AppRef;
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
public record Branch(@Nullable AppRef joinedTo, boolean adopted, long children, boolean hasTree, Subtotal below) {
    public static final Branch NONE = new Branch(null, false, 0, false, Subtotal.NONE);

    public Branch under(@Nullable AppRef parent) {
        return new Branch(parent, true, children, hasTree, below);
    }

    public Branch over(long count, Subtotal sum) {
        return new Branch(joinedTo, adopted, count, hasTree || count > 0, sum);
    }
}
