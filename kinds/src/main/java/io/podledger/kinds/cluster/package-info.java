/** Nodes, and the classes that are in no namespace. */
@NullMarked
package io.podledger.kinds.cluster;

import org.jspecify.annotations.NullMarked;
