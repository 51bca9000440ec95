/** Fit, reservations, and why an application does not start. */
@NullMarked
package io.podledger.aggregate.query.admission;

import org.jspecify.annotations.NullMarked;
