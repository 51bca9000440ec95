package io.podledger.aggregate.advice;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.advice.AdviceQueries;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Sampling;
import io.podledger.model.output.Recommendation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdviceTest {
    private final Bench bench = new Bench();
    private final Kube web = Kube.deployment("web", 1)
            .set("/spec/template/spec/containers", "[{name: main, resources: {limits: {memory: 300Mi}}}]");
    private final Kube pod = Kube.pod("a", 2).ofDeployment("web").using("500m", "512Mi");

    @Test
    void shouldPoolRunsOfAGeneratedNameAndLeaveOutWhatWillNotRunAgain() {
        Kube once = Kube.pod("once", 16).using("1", "1Gi");
        bench.start(web, pod, once);
        for (int run = 0; run < 12; run++) {
            Kube job = Kube.of("batch/v1", "Job", "load-" + run).text("/metadata/generateName", "load-");
            Kube worker = Kube.pod("load-" + run + "-x", 8).under(job).using("1", "1Gi");
            bench.put(job, worker).poll(pod, once, worker).delete(worker, job).live(600);
        }
        Kube fresh = Kube.pod("b", 32).ofDeployment("fresh").using("1", "1Gi");
        bench.put(Kube.deployment("fresh", 1), fresh).poll(pod, once, fresh);

        AdviceQueries.Advice advice = advice(false);

        assertThat(advice.page().items()).map(one -> one.advice().name()).containsExactly("load-", "web");
        assertThat(advice.leftOut()).isEqualTo(new AdviceQueries.LeftOut(1, 1));
        assertThat(advice(true).page().matching()).isEqualTo(4);
    }

    @Test
    void shouldPatchOnlyTheTemplatesContainersAndRaiseALimitThatIsInTheWay() {
        Kube injected =
                pod.set("/spec/containers", "[{name: main}, {name: proxy}]").using("500m", "512Mi");
        bench.start(web, injected).poll(injected);

        assertThat(advice(true).page().items().get(0).patch().body().at("/spec/template/spec/containers"))
                .hasToString(
                        "[{\"name\":\"main\",\"resources\":{\"requests\":{\"cpu\":\"587m\",\"memory\":\"600Mi\"},\"limits\":{\"memory\":\"600Mi\"}}}]");
    }

    @Test
    void shouldSayThatAnHpaWouldUndoTheSavingAndThatTheQuotaHasNoRoomToRollOut() {
        bench.start(web, pod).poll(pod);
        assertThat(advice(true).page().items().get(0).cautions()).isEmpty();

        bench.put(
                Kube.quota("cpu: 2"),
                Kube.of("autoscaling/v2", "HorizontalPodAutoscaler", "web")
                        .set(
                                "/spec",
                                "{maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}"));

        AdviceQueries.Advised advised = advice(true).page().items().get(0);
        assertThat(advised.scaledByUse()).isTrue();
        assertThat(advised.cautions())
                .satisfiesExactly(
                        hpa -> assertThat(hpa).contains("share of the cpu request"),
                        quota -> assertThat(quota).contains("quota q has too little cpu"));
    }

    @Test
    void shouldSaveByTheUsualNumberOfExecutorsAndNotByTheLastPolls() {
        Kube[] executors = IntStream.range(0, 6)
                .mapToObj(i -> Kube.pod("e" + i, 4)
                        .ofSpark("etl")
                        .label("spark-role", "executor")
                        .using("1", "1Gi"))
                .toArray(Kube[]::new);
        bench.start(executors);
        IntStream.range(0, 10).forEach(poll -> bench.poll(executors).live(30));
        bench.poll(executors[0], executors[1]);

        assertThat(advice(true)
                        .page()
                        .items()
                        .get(0)
                        .advice()
                        .containers()
                        .get(0)
                        .pods())
                .isEqualTo(6);
    }

    @Test
    void shouldTakeAnEvictionForAKillAtWhatWasInUse() {
        bench.start(web, pod)
                .poll(pod)
                .live(10)
                .put(pod.phase("Failed")
                        .text("/status/reason", "Evicted")
                        .text(
                                "/status/message",
                                "The node was low on resource: memory. Threshold quantity: 100Mi, available: 1Mi. Container main was using 4194304Ki, request is 0, has larger consumption of memory. ")
                        .set(
                                "/status/conditions",
                                "[{type: DisruptionTarget, status: 'True', lastTransitionTime: '" + bench.now + "'}]"))
                .live(10)
                .poll();

        Recommendation.Advice main =
                advice(true).page().items().get(0).advice().containers().get(0);

        assertThat(main.history().oomKills()).isOne();
        // 4 GiB, a fifth more for the kill, 15% of margin, and at most one bucket's 5%.
        assertThat(main.target().get(Amount.MEMORY).doubleValue() / (4L << 30)).isBetween(1.38, 1.46);
    }

    @Test
    void shouldGoOnFromACheckpointOnlyIfItReachesFurtherBack() {
        AggregateContainerState theirs = new ContainerState.Learning(
                        ContainerState.NEW, AggregateContainerState.NOTHING)
                .cpu(4000, Bench.START.minusSeconds(3600))
                .cpu(4000, Bench.START.minusSeconds(60))
                .memory(1L << 30, Bench.START.minusSeconds(60))
                .learned();
        byte[] seed = Json.write(new Sampling.Seed(
                Bench.CLUSTER,
                "ns",
                Bench.START,
                AppRef.of(GroupKind.DEPLOYMENT, "web"),
                "main",
                Json.tree(theirs.toCheckpoint(Histogram.empty(Histogram.Scale.BYTES)))));
        bench.start(web, pod).sendSampling(seed);
        bench.poll(pod).live(20).sendSampling(seed);
        bench.poll(pod);

        Recommendation.Advice main =
                advice(true).page().items().get(0).advice().containers().get(0);

        assertThat(main.history().samples()).isEqualTo(4);
        assertThat(main.target().get(Amount.CPU).intValue()).isBetween(4600, 4900);
    }

    private AdviceQueries.Advice advice(boolean all) {
        return AdviceQueries.advice(
                bench.router(),
                Bench.CLUSTER,
                new AdviceQueries.Wanted(null, null, null, all, ScaledResource.CPU, Paging.ALL));
    }
}
