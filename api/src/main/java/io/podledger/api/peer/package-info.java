/** Calls to other instances. */
@NullMarked
package io.podledger.api.peer;

import org.jspecify.annotations.NullMarked;
