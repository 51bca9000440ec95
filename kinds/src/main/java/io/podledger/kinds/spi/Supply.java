package io.podledger.kinds.spi;

import io.podledger.model.amount.Amount;

/** What a node offers to pods, keyed as their requests are. */
public record Supply(String nodeClass, Amount allocatable) {
    /** The key that counts the nodes themselves. */
    public static final String NODES = "nodes";
}
