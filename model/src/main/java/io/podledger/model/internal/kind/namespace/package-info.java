/** Namespaces. */
@NullMarked
package io.podledger.model.internal.kind.namespace;

import org.jspecify.annotations.NullMarked;
