/** The log, from Kafka or from archives, and importing it. */
@NullMarked
package io.podledger.audit.archive;

import org.jspecify.annotations.NullMarked;
