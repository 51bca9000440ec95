/** Stored records as bytes. */
@NullMarked
package io.podledger.aggregate.store.codec;

import org.jspecify.annotations.NullMarked;
