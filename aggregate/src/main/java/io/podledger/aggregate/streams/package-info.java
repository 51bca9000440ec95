/** The Kafka Streams topology around the engine. */
@NullMarked
package io.podledger.aggregate.streams;

import org.jspecify.annotations.NullMarked;
