package io.podledger.aggregate.store.account;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import java.time.Instant;

/** What a run's pods held, in all and at most. */
@Stored("since milliseconds peak")
public record MeterReading(Instant since, Amount milliseconds, Amount peak) {}
