/** The registry of kinds, and the terms in which a kind says what an object holds, declares and runs. */
@NullMarked
package io.podledger.kinds.spi;

import org.jspecify.annotations.NullMarked;
