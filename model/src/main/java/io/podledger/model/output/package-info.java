/** The records that consumers read. */
@NullMarked
package io.podledger.model.output;

import org.jspecify.annotations.NullMarked;
