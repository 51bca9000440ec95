/** Publishing to Kafka, one ingester of a cluster at a time. */
@NullMarked
package io.podledger.ingest.kafka;

import org.jspecify.annotations.NullMarked;
