/** The HTTP interface. */
@NullMarked
package io.podledger.api;

import org.jspecify.annotations.NullMarked;
