/** The kinds that a user declares in a file. */
@NullMarked
package io.podledger.kinds.declared;

import org.jspecify.annotations.NullMarked;
