/** Namespaces. */
@NullMarked
package io.podledger.kinds.namespace;

import org.jspecify.annotations.NullMarked;
