/** The past as running integrals, and its correction after a gap. */
@NullMarked
package io.podledger.aggregate.accounts;

import org.jspecify.annotations.NullMarked;
