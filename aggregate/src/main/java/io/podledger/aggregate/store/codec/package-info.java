/** The bytes of the stores' values. */
@NullMarked
package io.podledger.aggregate.store.codec;

import org.jspecify.annotations.NullMarked;
