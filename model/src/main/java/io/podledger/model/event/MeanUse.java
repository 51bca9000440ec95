package io.podledger.model.event;

import io.podledger.model.AppRef;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Sums;
import java.time.Duration;
import java.time.Instant;

/** The mean of one pod's samples over a time in which none was missed, which is about an hour at the most. */
public record MeanUse(String uid, AppRef application, Instant since, Instant until, long nanocores, long bytes) {
    public MeanUse {
        Sums.require(nanocores, "nanocores");
        Sums.require(bytes, "bytes");
        if (!since.isBefore(until) || Duration.between(since, until).toDays() > 0) {
            throw new ProblemException("until", "is out of range");
        }
    }
}
