/** Publishing, and the lease that says which ingester does. */
@NullMarked
package io.podledger.ingest.kafka;

import org.jspecify.annotations.NullMarked;
