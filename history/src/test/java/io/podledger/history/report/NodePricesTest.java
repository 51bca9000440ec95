package io.podledger.history.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.history.Bills;
import io.podledger.history.past.PaidRates;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.facts.NodeClasses;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each pod runs for 360 s, so a tenth of an hourly rate is its cost. */
class NodePricesTest {
    private static final String RATES = "{currency: EUR, rates: [%s{cpu: 0.05, nvidia.com/gpu: 2, storage: 1}]}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    {}                                                                                          | nvidia.com/gpu        | 2  | 2 | 0.2
    {nvidia.com/gpu.replicas: '4'}                                                              | nvidia.com/gpu        | 4  | 1 | 0.025
    {nvidia.com/gpu.replicas: '4'}                                                              | nvidia.com/gpu.shared | 4  | 4 | 0.1
    {nvidia.com/gpu.product: A100-SXM4-40GB-MIG-1g.5gb}                                         | nvidia.com/gpu        | 7  | 7 | 0.1
    {nvidia.com/gpu.product: NVIDIA-A30-MIG-2g.12gb}                                            | nvidia.com/gpu        | 2  | 1 | 0.05
    {}                                                                                          | nvidia.com/mig-1g.5gb | 7  | 7 | 0.1
    {cloud.google.com/gke-gpu-partition-size: 1g.5gb, cloud.google.com/gke-max-shared-clients-per-gpu: '3'} | nvidia.com/gpu | 21 | 21 | 0.1
    """)
    void shouldBillPhysicalCards(String labels, String resource, int offered, int asked, BigDecimal cardHours) {
        Kube node = Kube.node("n", 0, "")
                .set("/metadata/labels", labels)
                .set("/status/allocatable", "{%s: %d}".formatted(resource, offered));
        Map<String, String> all = node.read().meta().labels();
        String nodeClass = NodeClasses.of(all, List.copyOf(all.keySet()));

        Kube[] objects = {node.classed(nodeClass), pod("p", "ml", "{%s: %d}".formatted(resource, asked), nodeClass)};

        Consumption used = report("", false, objects).items().get(0).consumption();

        assertThat(used.gpuHours()).isEqualByComparingTo(cardHours);
        assertThat(Bills.of(new Bench().start(objects).live(360), null, null)
                        .report(Bench.START, Report.GroupBy.TEAM)
                        .total()
                        .gpuHours())
                .as("with no prices")
                .isEqualByComparingTo(cardHours);
        assertThat(new BigDecimal(used.cost())).isEqualByComparingTo(cardHours.add(cardHours));
        assertThat(used.resourceSeconds()).containsEntry("requests." + resource, String.valueOf(360 * asked));
    }

    @Test
    void shouldSayThatTheShareOfACardIsNotKnownAndNotGuess() {
        Report report = report(
                "", false, node("{nvidia.com/gpu.shared: 4}", "g"), pod("p", "ml", "{nvidia.com/gpu.shared: 4}", "g"));

        assertThat(report.partial()).isTrue();
        assertThat(report.notes()).anyMatch(note -> note.contains("whose share of the card nothing tells"));
        assertThat(report.total().gpuHours()).isZero();
    }

    @Test
    void shouldBillTheFractionsOfKaiAndHamiAndCountNeitherAsHeld() {
        Kube kai = pod("kai", "kai", "{}", "g").text("/metadata/annotations/gpu-fraction", "0.5");
        Kube keeper = pod("keeper", "kai", "{nvidia.com/gpu: 1}", "g")
                .in("kai-resource-reservation")
                .label("runai-gpu-group", "x");
        Kube hamiNode = node("{nvidia.com/gpu: 10}", "h")
                .text(
                        "/metadata/annotations/hami.io~1node-nvidia-register",
                        "GPU-00552014-5c87-89ac-b1a6-7b53aa24b0ec,10,32768,100,NVIDIA-V100,0,true:");
        var bench = new Bench()
                .start(
                        node("{nvidia.com/gpu: 1}", "g"),
                        kai,
                        keeper,
                        hamiNode,
                        pod("hami", "hami", "{nvidia.com/gpu: 1, nvidia.com/gpucores: 30}", "h"))
                .live(360);

        Report report = Bills.of(bench, RATES.formatted(""), null).report(Bench.START, Report.GroupBy.TEAM);

        assertThat(Bills.costs(report)).isEqualTo(Map.of("kai", "0.1", "hami", "0.06", "idle", "0.24"));
        assertThat(report.partial()).isFalse();
        assertThat(bench.namespace().toString()).doesNotContain("billed");
    }

    @Test
    void shouldChargeANodesOwnPriceAlsoWhileItsGpusAreMissing() {
        String whole = "{node: {type: g}, hourly: 40.97}, ";
        Kube node = node("{cpu: 40, nvidia.com/gpu: 4}", "g");
        var bench = new Bench()
                .start(node, pod("p", "ml", "{cpu: 20, nvidia.com/gpu: 1}", "g"))
                .live(180)
                .put(node("{cpu: 40}", "g"))
                .live(180);

        Report report = Bills.of(bench, RATES.formatted(whole), null).report(Bench.START, Report.GroupBy.TEAM);

        assertThat(report.total().cost()).isEqualTo("4.097");
        assertThat(Bills.costs(report)).containsEntry("ml", "1.2291");
    }

    @Test
    void shouldGiveIdleOnlyToThoseWhoUsedThatResourceThere() {
        Report report = report(
                "",
                true,
                node("{cpu: 8}", "c"),
                node("{cpu: 4, nvidia.com/gpu: 4}", "g"),
                node("{cpu: 12}", "unused"),
                pod("web", "web", "{cpu: 8}", "c"),
                pod("ml", "ml", "{cpu: 4, nvidia.com/gpu: 1}", "g"));

        assertThat(Bills.costs(report)).isEqualTo(Map.of("web", "0.08", "ml", "0.84"));
    }

    @Test
    void shouldLeaveIdleWhatNobodyUsed() {
        assertThat(Bills.costs(
                        report("", true, node("{cpu: 8, nvidia.com/gpu: 4}", "g"), pod("web", "web", "{cpu: 1}", "g"))))
                .isEqualTo(Map.of("web", "0.04", "idle", "0.8"));
    }

    @Test
    void shouldTakeNeitherADevicesOfDraNorAVirtualNodesPodsOutOfTheIdle() {
        Report report = report(
                "",
                false,
                node("{cpu: 4}", "d"),
                node("{cpu: 10k}", "v").label("type", "virtual-kubelet"),
                pod("dra", "dra", "{cpu: 4, nvidia.com/gpu: 1}", "d"),
                pod("aci", "aci", "{cpu: 2}", "v"));

        assertThat(Bills.costs(report)).isEqualTo(Map.of("dra", "0.22", "aci", "0.01"));
    }

    @Test
    void shouldPriceASavingAtTheRatesThatTheWorkloadPays() {
        var bench = new Bench()
                .start(
                        node("{cpu: 8}", "spot"),
                        pod("web-1", "shop", "{cpu: 4}", "spot")
                                .ofDeployment("web")
                                .placed(0),
                        pod("other", "shop", "{cpu: 4}", "dear"))
                .live(360);
        Bills bills = Bills.of(bench, RATES.formatted("{node: {type: spot}, cpu: 0.01}, "), null);

        assertThat(PaidRates.of(bills.router(), bills.history(), Bench.CLUSTER, Set.of("ns"))
                        .orElseThrow()
                        .hourlyCostOf(Amount.of(Amount.CPU, 3000), "ns", AppRef.of(GroupKind.DEPLOYMENT, "web")))
                .contains("0.03");
    }

    @Test
    void shouldBillTheVolumeThatWasMade() {
        var bench = new Bench()
                .start(Kube.claim("data", "5Gi").set("/status", "{phase: Bound, capacity: {storage: 50Gi}}"))
                .live(360);

        assertThat(Bills.of(bench, RATES.formatted(""), null)
                        .report(Bench.START, Report.GroupBy.TEAM)
                        .total()
                        .cost())
                .isEqualTo("5");
        assertThat(bench.namespace().at("/held/requests.storage").asLong()).isEqualTo(5L << 30);
    }

    @Test
    void shouldChangeATeamOnlyFromItsDateAndNameTheTeamsFile() {
        var bench = new Bench()
                .start(node("{cpu: 2}", "c"), pod("p", "old", "{cpu: 2}", "c"))
                .live(360);
        Bills bills =
                Bills.of(bench, RATES.formatted(""), "teams: {new: {aliases: [old], from: '2026-03-01T00:01:30Z'}}");

        assertThat(Bills.costs(bills.report(Bench.START, Report.GroupBy.TEAM)))
                .isEqualTo(Map.of("old", "0.0025", "new", "0.0075"));
        assertThat(bills.report(Bench.START, null, "old", false, Report.GroupBy.NAMESPACE)
                        .total()
                        .cost())
                .isEqualTo("0.0025");
        assertThat(bills.report(Bench.START, Report.GroupBy.TEAM).teamsDigest()).startsWith("sha256:");
    }

    private static Report report(String rate, boolean shareIdle, Kube... objects) {
        return Bills.of(new Bench().start(objects).live(360), RATES.formatted(rate), null)
                .report(Bench.START, null, null, shareIdle, Report.GroupBy.TEAM);
    }

    private static Kube node(String allocatable, String type) {
        return Kube.node(type, 0, "type=" + type).set("/status/allocatable", allocatable);
    }

    private static Kube pod(String name, String team, String requests, String type) {
        return Kube.pod(name, 0)
                .set("/spec/containers", "[{name: main, resources: {requests: " + requests + "}}]")
                .label("team", team)
                .placed(0)
                .classed(type.equals("plain") || type.contains("=") ? type : "type=" + type);
    }
}
