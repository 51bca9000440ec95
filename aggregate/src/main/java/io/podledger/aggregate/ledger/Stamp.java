package io.podledger.aggregate.ledger;

import io.podledger.model.Stored;
import io.podledger.model.Position;
import java.time.Instant;

/**
 * When an entry last changed in a way that its record shows.
 *
 * @param published false while the partition's first sync holds the record back
 */
@Stored("time position published")
public record Stamp(Instant time, Position position, boolean published) {}
