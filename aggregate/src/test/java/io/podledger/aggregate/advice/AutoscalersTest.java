package io.podledger.aggregate.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.advice.AutoscalerQueries;
import io.podledger.aggregate.query.usage.PodQueries;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.autoscaler.Vpa;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoscalersTest {
    private final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource(textBlock = """
            # each of three pods uses | the fourth | goal | reported | proposed
            400m, missing, averageUtilization: 50, 80, 5
            100m, missing, averageUtilization: 50, 20, 4
            400m, same,    averageUtilization: 50, 80, 7
            100m, same,    averageUtilization: 50, 20, 2
            270m, same,    averageUtilization: 50, 54, 4
            400m, pending, averageUtilization: 50, 80, 5
            100m, pending, averageUtilization: 50, 20, 2
            300m, pending, averageUtilization: 50, 60, 4
            400m, failed,  averageUtilization: 50, 80, 5
            400m, missing, averageValue: 200m,     80, 6
            50m,  missing, averageValue: 200m,     10, 2
            """)
    void shouldComputeAsTheHpaDoes(String use, String fourth, String goal, long utilization, long replicas) {
        Kube[] three = Stream.of("a", "b", "c")
                .map(name -> web(name).using(use, "1Mi"))
                .toArray(Kube[]::new);
        Kube last = web("d").phase(
                        Map.of("pending", "Pending", "failed", "Failed").getOrDefault(fourth, "Running"))
                .using(use, "1Mi");
        bench.start(Kube.deployment("web", 4), hpa(goal), last).put(three);
        bench.poll(Stream.concat(Stream.of(three), fourth.equals("same") ? Stream.of(last) : Stream.of())
                .toArray(Kube[]::new));

        AutoscalerQueries.Metrics metrics = metrics(ScaledResource.CPU);
        assertThat(metrics.result().utilization()).isEqualTo(utilization);
        assertThat(metrics.result().proposedReplicas()).isEqualTo(replicas);
        assertThat(metrics.missing()).isEqualTo(fourth.equals("missing") ? List.of("d") : List.of());
        assertThat(metrics.unready()).isEqualTo(fourth.equals("pending") ? List.of("d") : List.of());
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # started ago | Ready | changed ago | for cpu
            60,  True,  50,  READY
            60,  True,  10,  UNREADY
            60,  False, 50,  UNREADY
            600, False, 590, UNREADY
            600, False, 100, READY
            """)
    void shouldDistrustTheCpuOfAPodThatIsStarting(long started, String ready, long changed, PodMetric.State state) {
        Kube pod = web("a").text("/status/startTime", bench.now.minusSeconds(started))
                .set(
                        "/status/conditions",
                        "[{type: Ready, status: '%s', lastTransitionTime: '%s'}]"
                                .formatted(ready, bench.now.minusSeconds(changed)))
                .using("1", "1Mi");
        bench.start(Kube.deployment("web", 1), hpa("averageUtilization: 50"), pod)
                .poll(pod);
        assertThat(metrics(ScaledResource.CPU).pods().get(0).state()).isEqualTo(state);
        assertThat(metrics(ScaledResource.MEMORY).pods().get(0).state()).isEqualTo(PodMetric.State.READY);
    }

    @Test
    void shouldGiveTheOldestTimestampAndRoundEachContainerUp() {
        Kube first = web("a").using("608u", "1Mi");
        Kube second = web("b").using("608u", "1Mi").text("/timestamp", bench.now.minusSeconds(40));
        bench.start(Kube.deployment("web", 2), hpa("averageUtilization: 50"), first, second)
                .poll(first, second);
        assertThat(metrics(ScaledResource.CPU).oldestTimestamp()).isEqualTo(bench.now.minusSeconds(40));
        assertThat(metrics(ScaledResource.CPU).pods())
                .extracting(PodMetric::value, PodMetric::request, PodMetric::windowMillis)
                .containsOnly(tuple(1L, 500L, 15_000L));
        assertThat(metrics(ScaledResource.MEMORY).result())
                .isEqualTo(new Utilisation(null, 1L << 20, null, "a container of pod a has no memory request"));
    }

    @Test
    void shouldLetTheOldestVpaWinAndThenTheSmallerName() {
        Kube target = Kube.deployment("web", 1)
                .set("/spec/selector/matchExpressions", "[{key: tier, operator: NotIn, values: [canary]}]");
        bench.start(
                target,
                web("owned"),
                web("canary").label("tier", "canary"),
                Kube.pod("stray", 1).label("app", "web"),
                vpa("a-newer", "02"),
                vpa("c-old", "01"),
                vpa("elsewhere", "01").in("other"),
                vpa("b-old", "01")
                        .set(
                                "/spec/resourcePolicy/containerPolicies",
                                "[{containerName: '*', mode: 'Off'}, {containerName: '*', maxAllowed: {cpu: 1}}]"));

        Vpa.Match match = vpaOf("owned");
        assertThat(match.name()).isEqualTo("b-old");
        assertThat(match.lost()).containsExactly("c-old", "a-newer");
        assertThat(match.updateMode()).isEqualTo("Recreate");
        assertThat(match.policies().get("main").mode()).isEqualTo("Auto");
        assertThat(vpaOf("stray")).isNull();
        assertThat(vpaOf("canary")).isNull();

        bench.put(vpa("b-old", "01")
                .set(
                        "/spec/resourcePolicy/containerPolicies",
                        "[{containerName: main, mode: 'Off'}, {containerName: '*', maxAllowed: {cpu: 1}}]"));
        assertThat(vpaOf("owned").policies().get("main"))
                .returns("Off", VpaFacts.Policy::mode)
                .returns(Map.of(), VpaFacts.Policy::maxAllowed);
    }

    @Test
    void shouldMatchACronJobAndNotItsJob() {
        bench.start(
                Kube.of("batch/v1", "CronJob", "nightly")
                        .set("/spec/jobTemplate/spec/template/metadata/labels", "{job: nightly}"),
                Kube.of("batch/v1", "Job", "nightly-1").ownedBy("batch/v1", "CronJob", "nightly"),
                Kube.pod("p", 1).label("job", "nightly").ownedBy("batch/v1", "Job", "nightly-1"),
                vpa("on-job", "01").set("/spec/targetRef", "{kind: Job, name: nightly-1}"),
                vpa("on-cron", "02").set("/spec/targetRef", "{kind: CronJob, name: nightly}"));
        assertThat(vpaOf("p")).returns("on-cron", Vpa.Match::name).returns(List.of(), Vpa.Match::lost);
        assertThat(queries().autoscalers(Bench.NS, new Paging(9, null)).items())
                .extracting(AutoscalerQueries.Autoscaler::reason)
                .containsExactly(null, "Job.batch/nightly-1 is not the top controller: CronJob.batch/nightly is");
    }

    @Test
    void shouldNotDenyAVpaThatItHasNotBeenAbleToList() {
        bench.kinds.put(GroupKind.VPA, KindStatus.stale(KindStatus.Reason.FORBIDDEN, null));
        bench.start(web("a"));
        assertThatThrownBy(() -> queries().autoscaler(Bench.NS, AutoscalerQueries.Type.VPA, "x"))
                .extracting(error -> ((Failure) error).cause())
                .isEqualTo(Failure.Cause.UNAVAILABLE);
        assertThatThrownBy(() -> queries().autoscaler(Bench.NS, AutoscalerQueries.Type.HPA, "x"))
                .extracting(error -> ((Failure) error).cause())
                .isEqualTo(Failure.Cause.NOT_FOUND);
    }

    private static Kube web(String name) {
        return Kube.pod(name, "500m").ofDeployment("web");
    }

    private static Kube hpa(String goal) {
        return Kube.of("autoscaling/v2", "HorizontalPodAutoscaler", "web")
                .set(
                        "/spec",
                        "{scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 9, metrics: [{resource: {name: cpu, target: {"
                                + goal + "}}}]}");
    }

    private static Kube vpa(String name, String month) {
        return Kube.vpa(name, "web").text("/metadata/creationTimestamp", "2026-" + month + "-01T00:00:00Z");
    }

    private Vpa.Match vpaOf(String pod) {
        return new PodQueries(bench.router()).pod(Bench.NS, pod).value().vpa();
    }

    private AutoscalerQueries queries() {
        return new AutoscalerQueries(bench.router());
    }

    private AutoscalerQueries.Metrics metrics(ScaledResource resource) {
        return queries()
                .metrics(Bench.NS, AutoscalerQueries.Type.HPA, "web", resource)
                .value();
    }
}
