/** Reservations over HTTP, and the admission webhook. */
@NullMarked
package io.podledger.api.admission;

import org.jspecify.annotations.NullMarked;
