package io.podledger.kinds.spark;

import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.ExecutorCounts;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.PodClass;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The pods that Spark will ask Kubernetes for.
 *
 * @param shapes by role
 */
public record SparkSize(PodSpec driver, PodSpec executor, ExecutorCounts executors, Map<String, Shape> shapes) {
    /**
     * How the memory of Spark's container is made up, and what bounds its cpu.
     *
     * @param extrasMib off-heap and Python memory
     */
    @Stored("heapMib overheadMib extrasMib coreLimit")
    public record Shape(
            long heapMib,
            long overheadMib,
            long extrasMib,
            @Nullable Quantity coreLimit) {}

    public SparkSize map(UnaryOperator<PodSpec> change) {
        return new SparkSize(change.apply(driver), change.apply(executor), executors, shapes);
    }

    /** The driver and so many executors. */
    public Amount with(int executorCount) {
        return PodCharge.of(driver)
                .amount()
                .plus(PodCharge.of(executor).amount().times(executorCount));
    }

    public Declared declared(int executorCount) {
        return new Declared(
                with(executorCount), with(0), PodClass.of(driver, null), PodClass.of(executor, null), List.of());
    }
}
