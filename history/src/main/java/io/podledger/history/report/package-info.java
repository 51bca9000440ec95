/** Resource-hours and their cost. */
@NullMarked
package io.podledger.history.report;

import org.jspecify.annotations.NullMarked;
