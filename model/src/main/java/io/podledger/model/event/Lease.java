package io.podledger.model.event;

import io.podledger.model.Schema;
import io.podledger.model.Versioned;

/**
 * A record of the {@code ingesters} topic, by which the ingesters of a cluster learn who is publishing.
 *
 * @param released the ingester has stopped, so that a standby need not wait for silence
 */
@Schema(1)
public record Lease(String cluster, long epoch, Source source, boolean released) implements Versioned {}
