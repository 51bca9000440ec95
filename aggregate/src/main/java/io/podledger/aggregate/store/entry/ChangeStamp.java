package io.podledger.aggregate.store.entry;

import io.podledger.model.Position;
import io.podledger.model.Stored;
import java.time.Instant;

/**
 * When an entry last changed in a way that its record shows.
 *
 * @param published false while the partition's first sync holds the record back
 */
@Stored("time position published")
public record ChangeStamp(Instant time, Position position, boolean published) {}
