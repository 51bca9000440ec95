/** What the readers of all kinds share. */
@NullMarked
package io.podledger.model.internal.read;

import org.jspecify.annotations.NullMarked;
