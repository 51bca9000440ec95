/** What the engine needs of the store's format, beyond what is released. */
@NullMarked
package io.podledger.aggregate.store.internal;

import org.jspecify.annotations.NullMarked;
