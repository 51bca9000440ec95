package io.podledger.model.autoscale;

import io.podledger.model.Stored;
import io.podledger.model.Amount;
import io.podledger.model.GroupKind;
import io.podledger.model.Quantity;
import io.podledger.model.rules.SparkSize;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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
