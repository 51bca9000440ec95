/** Parts of the released facts that are not released themselves. */
@NullMarked
package io.podledger.model.internal.facts;

import org.jspecify.annotations.NullMarked;
