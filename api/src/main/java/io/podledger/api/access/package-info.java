/** Who may ask, and over what. */
@NullMarked
package io.podledger.api.access;

import org.jspecify.annotations.NullMarked;
