/** The records that ingest writes: events, samples and leases. */
@NullMarked
package io.podledger.model.event;

import org.jspecify.annotations.NullMarked;
