/** ResourceQuotas and LimitRanges. */
@NullMarked
package io.podledger.kinds.quota;

import org.jspecify.annotations.NullMarked;
