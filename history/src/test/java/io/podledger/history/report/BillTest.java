package io.podledger.history.report;

import static io.podledger.aggregate.Bench.START;
import static io.podledger.history.Bills.costs;
import static io.podledger.history.report.Report.GroupBy.APPLICATION;
import static io.podledger.history.report.Report.GroupBy.CLUSTER;
import static io.podledger.history.report.Report.GroupBy.NAMESPACE;
import static io.podledger.history.report.Report.GroupBy.NODE;
import static io.podledger.history.report.Report.GroupBy.PARENT;
import static io.podledger.history.report.Report.GroupBy.TEAM;
import static io.podledger.history.report.Report.GroupBy.TREE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.CapacityQueries;
import io.podledger.aggregate.query.usage.TeamQueries;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.history.Bills;
import io.podledger.history.Pasts;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.history.runs.RunTotals;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.output.Completion;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A core-second costs 1 on demand, and 0.25 on a spot node. */
class BillTest {
    private static final String PRICES = "{currency: EUR, rates: [{node: {type: spot}, cpu: 900}, {cpu: 3600}]}";
    private static final Kube SPOT = Kube.node("a", 4, "type=spot");
    private static final Kube ON_DEMAND = Kube.node("b", 4, "type=on-demand");
    private static final Kube NAMESPACE_OF_BLUE = Kube.namespace("ns").label("team", "blue");

    private final Bench bench = new Bench();

    @BeforeEach
    void classByType() {
        bench.source = new Source(
                "a", Source.Origin.KUBERNETES, "uid-1", 1, null, "team", List.of(), List.of(), List.of("type"), true);
    }

    @Test
    void shouldBillOnlyWhatIsPlacedAndLeaveTheRestOfTheNodesAsIdle() {
        Kube pod = Kube.pod("p", 2).label("team", "red");
        bench.start(SPOT, ON_DEMAND, pod).live(10).put(onSpot(pod).placed(10)).live(10);

        Report report = bills().report(START, TEAM);

        assertThat(costs(report)).containsOnly(entry("red", "5"), entry("idle", "95"));
        assertThat(report.total().cost()).isEqualTo("100");
        assertThat(report.total().resourceSeconds()).containsEntry(Amount.CPU, "40000");
        assertThat(report.partial()).isFalse();
        assertThat(costs(bills().report(START, NODE)))
                .containsOnly(
                        entry("", "0"),
                        entry("type=spot", "5"),
                        entry("idle type=spot", "15"),
                        entry("idle type=on-demand", "80"));
    }

    @Test
    void shouldTakeTheTeamOfThePodItsApplicationItsParentsOrItsNamespace() {
        Kube schedule = Kube.of("batch/v1", "CronJob", "nightly").label("squad", "green");
        Kube job = Kube.of("batch/v1", "Job", "job").under(schedule);
        Kube web = Kube.deployment("web", 2).label("team", "amber").label("squad", "other");
        bench.source = new Source(
                "a", Source.Origin.KUBERNETES, "uid-1", 1, null, "team,squad", List.of(), List.of(), null, true);
        bench.start(
                        NAMESPACE_OF_BLUE,
                        schedule,
                        job,
                        web,
                        onDemand("a", 1).under(job),
                        onDemand("b", 2).ofDeployment("web"),
                        onDemand("c", 3).ofDeployment("web").label("squad", "red"),
                        onDemand("d", 4),
                        Kube.node("b", 10, "type=on-demand"))
                .live(1);

        assertThat(costs(bills().report(START, TEAM, APPLICATION)))
                .containsOnly(
                        entry("green job", "1"), entry("amber web", "2"), entry("red web", "3"), entry("blue d", "4"));
        assertThat(costs(bills().report(START, TEAM, PARENT)))
                .containsEntry("green nightly", "1")
                .containsEntry("blue", "4");
        assertThat(bills().report(START, APPLICATION).items())
                .map(row -> row.owner().team() + " " + row.teams())
                .containsExactly("null [amber, red]", "green []", "blue []");
    }

    @Test
    void shouldFollowARelabelledOwnerFromThenOnAndKeepItsTeamWhenItGoesBeforeItsPods() {
        Kube web = Kube.deployment("web", 1).label("team", "red");
        bench.start(NAMESPACE_OF_BLUE, onDemand("a", 1).ofDeployment("web"))
                .live(1)
                .put(web)
                .live(2)
                .put(web.label("team", "green"))
                .live(4)
                .delete(web)
                .live(8);

        assertThat(bench.coreSeconds(SpanSums.By.TEAM))
                .containsOnly(entry("blue", 1L), entry("red", 2L), entry("green", 12L));
    }

    @Test
    void shouldHandARelabelledScheduleOrNamespaceDownToItsRuns() {
        Kube schedule = Kube.of("batch/v1", "CronJob", "nightly").label("team", "red");
        Kube job = Kube.of("batch/v1", "Job", "job").under(schedule);
        bench.start(NAMESPACE_OF_BLUE, schedule, job, onDemand("a", 1).under(job))
                .live(1)
                .put(schedule.label("team", ""))
                .live(2)
                .put(NAMESPACE_OF_BLUE.label("team", "green"))
                .live(4);

        assertThat(bench.coreSeconds(SpanSums.By.TEAM))
                .containsOnly(entry("red", 1L), entry("blue", 2L), entry("green", 4L));
    }

    @Test
    void shouldMendTeamsAlsoForThePastAndSayWhatIsStillUnattributed() {
        bench.start(
                        Kube.node("b", 15, "type=on-demand"),
                        onDemand("a", 1).label("team", "Data-Eng"),
                        onDemand("b", 2).label("team", "data_eng"),
                        onDemand("c", 4).in("legacy"),
                        onDemand("d", 8))
                .live(1);
        Bills mended =
                Bills.of(bench, PRICES, "teams: {data-eng: {aliases: [Data-Eng, data_eng], namespaces: [legacy]}}");

        Report report = mended.report(START, TEAM);

        assertThat(costs(report)).containsOnly(entry("data-eng", "7"), entry("none", "8"));
        assertThat(report.unattributed().namespaces())
                .map(place -> place.namespace() + " " + place.consumption().cost())
                .containsExactly("ns 8");
        assertThat(mended.report(START, null, "Data-Eng", false, APPLICATION)
                        .total()
                        .cost())
                .isEqualTo("7");
        assertThat(mended.report(START, null, "unattributed", false, NAMESPACE)
                        .total()
                        .cost())
                .isEqualTo("8");
        assertThat(TeamQueries.teams(mended.router(), Bench.CLUSTER, null, Paging.ALL)
                        .items())
                .map(team -> team.team() + " " + team.namespaces() + " "
                        + team.figures().held().get(Amount.CPU))
                .containsExactly("data-eng [legacy, ns] 7000", "null [ns] 8000");
    }

    @Test
    void shouldNoteAChangeOfTheTeamsLabelWithinTheWindow() {
        bench.start(onDemand("a", 1)).live(10);
        bench.source = new Source(
                "b", Source.Origin.KUBERNETES, "uid-1", 1, null, "owner", List.of(), List.of(), List.of("type"), true);
        bench.start(onDemand("a", 1)).live(10);

        assertThat(bills().report(START, TEAM).notes())
                .containsExactly("the team label of cluster c changed from team to owner at 2026-03-01T00:00:10Z");
        assertThat(bills().report(START.plusSeconds(11), TEAM).notes()).isEmpty();
    }

    @Test
    void shouldClassAPodOnceItsNodeIsKnownFollowARelabelAndKeepTheClassOfANodeThatIsGone() {
        Kube pod = Kube.pod("p", 1).placed(0);
        bench.start(pod)
                .live(1)
                .put(SPOT, pod.classed("type=spot"))
                .live(4)
                .put(SPOT.classed("type=other"), pod.classed("type=other"))
                .live(8)
                .delete(SPOT)
                .put(pod.label("any", "change"))
                .live(16);

        Report report = bills().report(START, NODE);

        assertThat(costs(report))
                .containsOnly(
                        entry("", "1"),
                        entry("type=spot", "1"),
                        entry("type=other", "24"),
                        entry("idle type=spot", "3"),
                        entry("idle type=other", "8"));
        assertThat(report.notes())
                .anyMatch(note -> note.startsWith("0.000278 core-hours of cluster c were on nodes of no known class"));
    }

    @Test
    void shouldPriceGpusAndStorageByClassAndListWhatHasNoRate() {
        Kube pod = onSpot(Kube.pod("p", 1))
                .set(
                        "/spec/containers",
                        "[{name: c, resources: {limits: {nvidia.com/gpu: 2, nvidia.com/mig-3g.40gb: 7, example.com/fpga: 7}}}]");
        Kube gold = Kube.claim("gold", "2Gi").phase("Bound");
        bench.start(
                        pod,
                        gold,
                        gold.named("plain").text("/spec/storageClassName", "tin"),
                        gold.named("waiting").phase("Pending"))
                .live(3600);

        Report report = Bills.of(
                        bench,
                        "{currency: USD, rates: [{storageClass: gold, storage: 0.3}, {storage: 0.01, nvidia.com/gpu: 2.1}]}",
                        null)
                .report(START, null, "unattributed", false, NAMESPACE);

        assertThat(report.total().costs()).containsOnly(entry("storage", "0.62"), entry("nvidia.com/gpu", "10.5"));
        assertThat(report.total().unpriced()).containsOnly(entry("example.com/fpga", new BigDecimal("7")));
        assertThat(report.total().gpuHours()).isEqualByComparingTo("5");
        assertThat(report.partial()).isTrue();
    }

    @Test
    void shouldSayThatARateCanNeverMatch() {
        bench.start(SPOT).live(1);

        assertThat(Bills.of(bench, PRICES.replace("type", "pool"), null)
                        .report(START, TEAM)
                        .notes())
                .singleElement()
                .asString()
                .contains("the node label pool", "--node-labels");
    }

    @Test
    void shouldShareIdleInProportionAlsoForOneTeam() {
        bench.start(
                        ON_DEMAND,
                        onDemand("a", 1).label("team", "red"),
                        onDemand("b", 2).label("team", "green"))
                .live(1);

        assertThat(costs(bills().report(START, null, null, true, TEAM)))
                .containsOnly(entry("green", "2.666666667"), entry("red", "1.333333333"));
        assertThat(costs(bills().report(START, null, "red", true, APPLICATION)))
                .containsOnly(entry("red a", "1.333333333"));
    }

    @Test
    void shouldShowAConfinedTokenNeitherIdleNorNodes() {
        bench.start(SPOT, onSpot(Kube.pod("p", 1))).live(4);
        var grant = new Grant(List.of(new Grant.Scope(Bench.CLUSTER, "ns")));
        Bills confined = Bills.of(
                new QueryRouter(Partitions.of(bench.store()), () -> bench.now, grant, new Clusters()),
                Pasts.historyOf(bench),
                PRICES,
                null);

        assertThat(costs(confined.report(START, TEAM))).containsOnly(entry("none", "1"));
        assertThat(List.<ThrowingCallable>of(
                        () -> confined.report(START, NODE),
                        () -> confined.report(START, null, null, true, TEAM),
                        () -> CapacityQueries.capacity(confined.router(), Bench.CLUSTER)))
                .allSatisfy(question -> assertThatThrownBy(question).hasMessageContaining("confined to namespaces"));
    }

    @Test
    void shouldGiveTheCapacityOfNow() {
        bench.start(
                SPOT,
                ON_DEMAND,
                onSpot(Kube.pod("p", 3)),
                Kube.pod("waiting", 9),
                Kube.pod("lost", 1).placed(0));

        CapacityQueries.Capacity capacity =
                CapacityQueries.capacity(bills().router(), Bench.CLUSTER).value();

        assertThat(capacity.total())
                .isEqualTo(new CapacityQueries.Room(
                        null,
                        2,
                        Amount.of(Amount.CPU, 8000),
                        Amount.of(Amount.CPU, 3000),
                        Amount.of(Amount.CPU, 5000),
                        "18000",
                        "15300"));
        assertThat(capacity.unclassed()).isEqualTo(Amount.of(Amount.CPU, 1000));
    }

    @Test
    void shouldGiveARunTheCostOfItsTreeAlsoAfterItHasGone() {
        Kube set = Kube.of("jobset.x-k8s.io/v1alpha2", "JobSet", "set")
                .set("/spec/replicatedJobs", "[]")
                .label("team", "red");
        Kube job = Kube.of("batch/v1", "Job", "job").under(set).text("/status/startTime", START);
        Kube first = onSpot(Kube.pod("a", 4)).under(job);
        Kube second = onDemand("b", 1).under(job);
        bench.start()
                .put(set, job, first)
                .live(3)
                .put(second)
                .live(5)
                .delete(first, second)
                .put(job.condition("Complete"), set.condition("Completed"))
                .delete(job, set)
                .live(1);
        List<Completion> runs = new CompletionQueries(Pasts.of(bench))
                .completions(
                        Bench.CLUSTER,
                        new CompletionQueries.Filter(null, null, null, null, null, null, null),
                        CompletionQueries.View.ALL,
                        Paging.ALL)
                .page()
                .items();

        assertThat(RunTotals.of(Pasts.of(bills().router(), bills().history()), runs)
                        .values())
                .map(total -> total.cost().text())
                .containsExactly("13", "13");
        assertThat(costs(bills().report(START, null, "red", false, TREE))).containsOnly(entry("red set", "13"));
    }

    @Test
    void shouldSayFromWhenTheNodesAreKnown() {
        Kube pod = Kube.pod("a", 1).placed(0).label("team", "red");
        bench.kinds.remove(ClusterFamily.NODE);
        bench.start(NAMESPACE_OF_BLUE, pod).live(10);
        bench.kinds.put(ClusterFamily.NODE, KindStatus.LIVE);
        bench.start(NAMESPACE_OF_BLUE, pod.classed("type=spot"), SPOT).live(4);

        Report report = bills().report(START, TEAM);

        assertThat(costs(report)).containsOnly(entry("red", "11"), entry("idle", "3"));
        assertThat(report.partial()).isTrue();
        assertThat(report.notes())
                .first()
                .asString()
                .startsWith("the Nodes of cluster c were not followed before 2026-03-01T00:00:10Z");
        assertThat(report.coverage().get(0).corrections()).isEmpty();
        assertThat(bills().report(START.plusSeconds(10), TEAM, APPLICATION).partial())
                .isFalse();
    }

    @Test
    void shouldRepairTheSpansOfANode() {
        bench.start(SPOT).live(1);
        Map<String, MemoryStore.Entry> before = bench.copyOfStore();
        before.keySet().removeIf(key -> !key.matches("[SV]/c/_cluster/.*"));
        bench.delete(SPOT).live(1).restartWith(before).start().live(1);

        assertThat(CapacityQueries.capacity(bench.router(), Bench.CLUSTER)
                        .value()
                        .total()
                        .nodes())
                .isZero();
        assertThat(bills().report(START, CLUSTER).notes()).anyMatch(note -> note.contains("were repaired"));
    }

    private Bills bills() {
        return Bills.of(bench, PRICES, null);
    }

    private static Kube onSpot(Kube pod) {
        return pod.placed(0).classed("type=spot");
    }

    private static Kube onDemand(String name, int cores) {
        return Kube.pod(name, cores).placed(0).classed("type=on-demand");
    }
}
