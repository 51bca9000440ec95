/** Kinds that a user describes in a file. */
@NullMarked
package io.podledger.model.internal.kind.declared;

import org.jspecify.annotations.NullMarked;
