/** Whether a manifest fits, reservations, and which pods are refused. */
@NullMarked
package io.podledger.aggregate.admission;

import org.jspecify.annotations.NullMarked;
