/** ResourceQuotas and LimitRanges. */
@NullMarked
package io.podledger.model.internal.kind.quota;

import org.jspecify.annotations.NullMarked;
