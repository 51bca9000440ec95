package io.podledger.history.table;

import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.model.Instants;
import io.podledger.model.output.Correction;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;
import java.util.Collection;

/**
 * What one partition's control records say of one cluster.
 *
 * @param wholeSince the topic had lost what came before, when it was read
 */
public record PartitionCoverage(
        int partition,
        ControlRecord.Watermark watermark,
        ControlRecord.Coverage coverage,
        Instant wholeSince,
        Collection<BlindInterval> blind,
        Collection<Correction> corrections) {

    public PartitionCoverage asOfAtMost(Instant time) {
        var earlier = new ControlRecord.Watermark(
                watermark.cluster(),
                Instants.earlier(time, watermark.asOf()),
                Instants.earlier(time, watermark.finalUntil()),
                watermark.horizon(),
                watermark.position());
        return new PartitionCoverage(partition, earlier, coverage, wholeSince, blind, corrections);
    }
}
