/** Resource-hours and their cost. */
@NullMarked
package io.podledger.aggregate.query.report;

import org.jspecify.annotations.NullMarked;
