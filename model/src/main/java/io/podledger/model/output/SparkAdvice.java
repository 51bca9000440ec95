package io.podledger.model.output;

import io.podledger.model.Stored;
import java.util.List;

/**
 * A Spark workload's targets, as the fields to edit.
 *
 * @param runs how many runs they were learned from
 */
@Stored("runs edits caveat")
public record SparkAdvice(long runs, List<Edit> edits, String caveat) {

    /** The field's path in the manifest; for spark-submit, the setting. */
    @Stored("role field value")
    public record Edit(String role, String field, String value) {}
}
