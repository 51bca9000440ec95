/** The ledger inside Kafka Streams. */
@NullMarked
package io.podledger.aggregate.streams;

import org.jspecify.annotations.NullMarked;
