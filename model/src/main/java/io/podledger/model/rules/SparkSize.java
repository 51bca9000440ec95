package io.podledger.model.rules;

import io.podledger.model.Amount;
import io.podledger.model.Quantity;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.internal.kind.spark.SparkFamily;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The pods that Spark will ask Kubernetes for.
 *
 * @param shapes by role
 */
public record SparkSize(PodSpec driver, PodSpec executor, Executors executors, Map<String, Shape> shapes) {
    /**
     * How the memory of Spark's container is made up, and what bounds its cpu.
     *
     * @param extrasMib off-heap and Python memory
     */
    public record Shape(
            long heapMib,
            long overheadMib,
            long extrasMib,
            @Nullable Quantity coreLimit) {}

    /**
     * How many executors there will be. Without dynamic allocation the three counts are equal.
     *
     * @param max {@link #UNBOUNDED} if nothing limits them
     */
    public record Executors(boolean dynamic, int initial, int min, int max) {
        public static final int UNBOUNDED = Integer.MAX_VALUE;
    }

    

    public SparkSize map(UnaryOperator<PodSpec> change) {
        return new SparkSize(change.apply(driver), change.apply(executor), executors, shapes);
    }

    /** The driver and so many executors. */
    public Amount with(int executorCount) {
        return PodCharge.of(driver)
                .amount()
                .plus(PodCharge.of(executor).amount().times(executorCount));
    }
}
