package io.podledger.kinds.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.kinds.Yaml;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.ExecutorCounts;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.quota.PodCharge;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeflowSizingTest {
    private static final long MIB = 1 << 20;

    @Test
    void shouldChargeSidecarsAndInitContainersAsKubernetesDoes() {
        Amount executor = executor("""
                executor: {cores: 1, sidecars: [{name: s, resources: {limits: {cpu: 200m}}}],
                           initContainers: [{name: i, resources: {requests: {memory: 4Gi}}}]}""");
        assertThat(executor.get(Amount.CPU)).isEqualTo(1200);
        assertThat(executor.get(Amount.MEMORY)).isEqualTo(4096 * MIB);
    }

    @ParameterizedTest
    @CsvSource({"4g,4096", "4GB,4096", "3Gi,3072", "2048m,2048"})
    void shouldReplaceOnlyTheMemoryLimit(String limit, long mebibytes) {
        Amount executor = executor("executor: {memoryLimit: " + limit + "}");
        assertThat(executor.get("limits.memory")).isEqualTo(mebibytes * MIB);
        assertThat(executor.get(Amount.MEMORY)).isEqualTo(1408 * MIB);
    }

    @Test
    void shouldRequestGpusFromEitherTheFieldOrTheConf() {
        assertThat(executor("executor: {gpu: {name: nvidia.com/gpu, quantity: 2}}")
                        .get("requests.nvidia.com/gpu"))
                .isEqualTo(2);
        assertThat(executor(
                                "sparkConf: {spark.executor.resource.gpu.amount: 3, spark.executor.resource.gpu.vendor: amd.com}")
                        .get("requests.amd.com/gpu"))
                .isEqualTo(3);
    }

    @Test
    void shouldOverwriteOnlySparksOwnValuesInATemplate() {
        assertThat(executor("""
                executor: {cores: 2, template: {spec: {containers: [
                  {name: proxy, resources: {requests: {cpu: 50m}}},
                  {name: spark-kubernetes-executor,
                   resources: {requests: {cpu: 9, memory: 9Gi, ephemeral-storage: 5}, limits: {cpu: 3, memory: 9Gi}}}]}}}"""))
                .hasToString(
                        "{limits.memory=1476395008, limits.millicpu=3000, pods=1, requests.ephemeral-storage=5, requests.memory=1476395008, requests.millicpu=2050}");
    }

    @ParameterizedTest
    @CsvSource({"4.0.1,1152", "3.5.3,1408"})
    void shouldHonourTheOverheadFloorFromSpark4(String version, long mebibytes) {
        assertThat(executor("sparkVersion: " + version + ", sparkConf: {spark.executor.minMemoryOverhead: 128m}")
                        .get(Amount.MEMORY))
                .isEqualTo(mebibytes * MIB);
    }

    @Test
    void shouldStartOneExecutorWhenOnlyTheConfEnablesDynamicAllocation() {
        assertThat(size("sparkConf: {spark.dynamicAllocation.enabled: true}, dynamicAllocation: {enabled: false}")
                        .executors())
                .isEqualTo(new ExecutorCounts(true, 1, 0, ExecutorCounts.UNBOUNDED));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            driver: {memory: 1Gi}                                                    | driver.memory: "1Gi" is not a Spark size
            driver: {memory: 9999999999p}                                            | is too large
            executor: {cores: 0}                                                     | executor.cores: "0" is not a whole number
            executor: {cores: two}                                                   | spec.executor.cores: expected an integer
            executor: {coreRequest: lots}                                            | is not a Kubernetes quantity
            memoryOverheadFactor: NaN                                                | is not a positive number
            sparkConf: {spark.executor.resource.gpu.amount: 1}                       | needs spark.executor.resource.gpu.vendor
            sparkConf: {spark.memory.offHeap.enabled: true}                          | must be at least 1 MiB
            dynamicAllocation: {enabled: true, initialExecutors: 5, maxExecutors: 4} | is below the 5 executors
            """)
    void shouldSayWhySparkWouldRefuse(String spec, String why) {
        assertThatThrownBy(() -> size(spec))
                .isInstanceOf(ProblemException.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource({
        "NEW,false,5",
        "SUBMITTED,false,5",
        "PENDING_RERUN,false,5",
        "RUNNING,false,3",
        "RUNNING,true,0",
        "SUSPENDED,false,0",
        "COMPLETED,false,0",
        "FAILED,false,0"
    })
    void shouldDeclareByState(String state, boolean suspend, int pods) {
        KubeObject application = Yaml.spark(
                "suspend: " + suspend + ", dynamicAllocation: {enabled: true, initialExecutors: 4, minExecutors: 2}",
                "applicationState: {state: " + state + "}");
        assertThat(Optional.of(Kinds.contributionOf(application).definition())
                        .map(Definition::declared)
                        .map(Declared::total)
                        .orElse(Amount.NONE)
                        .get(Amount.PODS))
                .isEqualTo(pods);
    }

    private static Amount executor(String spec) {
        return PodCharge.of(size(spec).executor()).amount();
    }

    private static SparkSize size(String spec) {
        return SparkFamily.sizeOf(Yaml.spark(spec, "")).orElseThrow();
    }
}
