package io.podledger.aggregate.advice;

import io.podledger.kinds.spark.SparkSize;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.output.SparkAdvice;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a Spark workload's targets into the fields to edit. */
public final class SparkEdits {
    private static final String CAVEAT =
            "Container memory does not show heap pressure: a JVM keeps the heap that it has touched, and a job"
                    + " can spill or fail in a heap that looks idle. Check GC time and spill in the Spark UI before changing memory."
                    + " The overhead keeps its present share of the memory, and at least 384 MiB.";
    private static final long MIN_OVERHEAD_MIB = 384;
    /** Spark refuses to start with less than 450 MiB. */
    private static final long MIN_HEAP_MIB = 512;

    private SparkEdits() {}

    /** With no shape for a role, its memory is taken to be split as for a JVM application with Spark's defaults. */
    public static SparkAdvice of(
            GroupKind kind, long runs, Map<String, Amount> targets, Map<String, SparkSize.Shape> shapes) {
        var edits = new ArrayList<SparkAdvice.Edit>();
        new TreeMap<>(targets).forEach((role, target) -> {
            SparkSize.Shape shape = shapes.getOrDefault(role, new SparkSize.Shape(10, 1, 0, null));
            Quantity limit = shape.coreLimit();
            // A request above the limit would be refused.
            BigInteger millicores = limit == null || limit.isZero()
                    ? target.get(Amount.CPU)
                    : target.get(Amount.CPU).min(limit.millis());
            long mebibytes = target.dividedUp(1 << 20).get(Amount.MEMORY).longValue() - shape.extrasMib();
            long overhead = Math.max(MIN_OVERHEAD_MIB, (long) Math.ceil((double) mebibytes
                    * (double) shape.overheadMib()
                    / (double) (shape.heapMib() + shape.overheadMib())));
            edits.add(new SparkAdvice.Edit(
                    role,
                    field(kind, role, "coreRequest", "spark.kubernetes." + role + ".request.cores"),
                    millicores + "m"));
            edits.add(new SparkAdvice.Edit(
                    role,
                    field(kind, role, "memory", "spark." + role + ".memory"),
                    Math.max(MIN_HEAP_MIB, mebibytes - overhead) + "m"));
            edits.add(new SparkAdvice.Edit(
                    role, field(kind, role, "memoryOverhead", "spark." + role + ".memoryOverhead"), overhead + "m"));
        });
        return new SparkAdvice(runs, edits, CAVEAT);
    }

    /** What a pod of that role would request after the edits, which Spark's own minimums may put above its target. */
    public static Amount requests(SparkAdvice advice, String role, SparkSize.@Nullable Shape shape) {
        List<Long> values = advice.edits().stream()
                .filter(edit -> edit.role().equals(role))
                .map(edit -> Long.valueOf(edit.value().replace("m", "")))
                .toList();
        long mebibytes = values.get(1) + values.get(2) + (shape == null ? 0 : shape.extrasMib());
        return Amount.of(Amount.CPU, values.get(0))
                .plus(Amount.of(Amount.MEMORY, mebibytes).times(1 << 20));
    }

    private static String field(GroupKind kind, String role, String typed, String setting) {
        if (kind.equals(GroupKind.KUBEFLOW_APPLICATION) || kind.equals(GroupKind.KUBEFLOW_SCHEDULE)) {
            return (kind.equals(GroupKind.KUBEFLOW_SCHEDULE) ? "spec.template." : "spec.") + role + "." + typed;
        }
        return kind.equals(GroupKind.APACHE_APPLICATION) ? "spec.sparkConf[" + setting + "]" : setting;
    }
}
