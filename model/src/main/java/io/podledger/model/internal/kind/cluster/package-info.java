/** Nodes, and the classes from which admission fills in a pod or a claim. */
@NullMarked
package io.podledger.model.internal.kind.cluster;

import org.jspecify.annotations.NullMarked;
