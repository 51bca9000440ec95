/** What all Kafka clients share: the partitioner, names, and reading a topic to its end. */
@NullMarked
package io.podledger.kafka;

import org.jspecify.annotations.NullMarked;
