/** The embedded broker. */
@NullMarked
package io.podledger.kafka.broker;

import org.jspecify.annotations.NullMarked;
