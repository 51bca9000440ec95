/** What the modules that talk to Kafka share. */
@NullMarked
package io.podledger.kafka.internal;

import org.jspecify.annotations.NullMarked;
