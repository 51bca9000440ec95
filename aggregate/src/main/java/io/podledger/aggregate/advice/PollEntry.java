package io.podledger.aggregate.advice;

import io.podledger.model.Stored;
import io.podledger.model.event.Sampling;
import java.time.Instant;
import java.util.Map;

/**
 * How a cluster's sampling stands.
 *
 * @param wholeAt the last poll that could ask; what it did not bring is no longer in use
 * @param cursors how far each sweep has come, by the prefix that it walks
 */
@Stored("last wholeAt cursors")
public record PollEntry(Sampling.Poll last, Instant wholeAt, Map<String, String> cursors) {}
