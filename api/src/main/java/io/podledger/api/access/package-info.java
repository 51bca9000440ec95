/** Tokens, sign-in and rights. */
@NullMarked
package io.podledger.api.access;

import org.jspecify.annotations.NullMarked;
