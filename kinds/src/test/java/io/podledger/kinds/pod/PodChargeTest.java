package io.podledger.kinds.pod;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.kinds.Yaml;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.amount.Amount;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodChargeTest {
    private static final String MAIN = "containers: [{name: main, resources: {requests: {cpu: 100m}}}]";
    private static final String SIDECAR = "{name: side, restartPolicy: Always, resources: {requests: {cpu: 1000m}}}";
    private static final String INIT = "{name: init, resources: {requests: {cpu: 2000m}}}";
    private static final String STILL_FOUR =
            "containerStatuses: [{name: main, resources: {requests: {cpu: 4}}, allocatedResources: {cpu: 4}}]";

    @Test
    void shouldAddASidecarToOnlyTheInitContainersAfterIt() {
        assertThat(cpu(MAIN + ", initContainers: [" + SIDECAR + "]", "")).isEqualTo(1100);
        assertThat(cpu(MAIN + ", initContainers: [" + SIDECAR + ", " + INIT + "]", ""))
                .isEqualTo(3000);
        assertThat(cpu(MAIN + ", initContainers: [" + INIT + ", " + SIDECAR + "]", ""))
                .isEqualTo(2000);
    }

    @Test
    void shouldChargeTheOldSizeUntilAShrinkIsEnacted() {
        assertThat(cpu("containers: [{name: main, resources: {requests: {cpu: 2}}}]", STILL_FOUR))
                .isEqualTo(4000);
    }

    @ParameterizedTest
    @CsvSource({"Infeasible,4000", "Deferred,16000"})
    void shouldChargeAGrowthUnlessItIsInfeasible(String reason, long millicpu) {
        String status = STILL_FOUR + ", conditions: [{type: PodResizePending, reason: " + reason + "}]";
        assertThat(cpu("containers: [{name: main, resources: {requests: {cpu: 16}}}]", status))
                .isEqualTo(millicpu);
    }

    @Test
    void shouldDefaultAManifestAsTheApiServerWould() {
        Amount held = held(
                "containers: [{name: a, resources: {limits: {cpu: 0.5, nvidia.com/gpu: 1}}}, {name: b, resources: {requests: {cpu: 0.1m}}}]",
                "");
        assertThat(held).hasToString("{limits.millicpu=500, pods=1, requests.millicpu=501, requests.nvidia.com/gpu=1}");
    }

    @Test
    void shouldDefaultPodLevelRequestsFromContainersBeforeLimits() {
        assertThat(held(MAIN + ", resources: {limits: {cpu: 2, memory: 1Ki}}", ""))
                .hasToString(
                        "{limits.memory=1024, limits.millicpu=2000, pods=1, requests.memory=1024, requests.millicpu=100}");
    }

    @Test
    void shouldNotCountResourcesThatQuotaCannotName() {
        assertThat(held(
                        "containers: [{name: a, resources: {requests: {kubernetes.io/batch: 1, requests.x.io/y: 1}}}]",
                        ""))
                .isEqualTo(Amount.ONE_POD);
    }

    private static long cpu(String spec, String status) {
        return held(spec, status).get(Amount.CPU).longValueExact();
    }

    private static Amount held(String spec, String status) {
        return Kinds.contributionOf(Yaml.pod("", spec, status)).holding().held();
    }
}
