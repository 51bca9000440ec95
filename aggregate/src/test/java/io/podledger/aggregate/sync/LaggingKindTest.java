package io.podledger.aggregate.sync;

import static io.podledger.aggregate.Batch.JOB;
import static io.podledger.aggregate.Batch.JOB_SET;
import static io.podledger.aggregate.Batch.RAY_CLUSTER;
import static io.podledger.aggregate.Batch.RAY_JOB;
import static io.podledger.aggregate.Batch.TRAIN_JOB;
import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.model.Topic;
import io.podledger.model.event.KindStatus;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each kind has a watch of its own, and so can tell of a whole life before another has told of its beginning. */
class LaggingKindTest {
    private static final Kube CLUSTER = RAY_CLUSTER.named("cluster").under(RAY_JOB);
    private static final Kube HEAD = pod("head", 2).under(CLUSTER);
    private static final Kube SUCCEEDED =
            RAY_JOB.set("/status", "{jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}");

    private final Bench bench = new Bench().start(namespace("ns"));

    @Test
    void shouldMeterPodsThatAreSeenOnlyAfterTheirOwnerHasGone() {
        bench.put(RAY_JOB, CLUSTER).live(5).delete(CLUSTER).restartWith(Map.of());
        bench.put(HEAD).live(3).delete(HEAD).put(SUCCEEDED);

        assertThat(runOf(RAY_JOB).at("/resourceSeconds/requests.millicpu").asText())
                .isEqualTo("6000");
        assertThat(runOf(RAY_JOB).get("blindShare").asInt()).isZero();
        assertThat(bench.coreSeconds(SpanSums.By.TREE)).isEqualTo(Map.of("job", 6L));
    }

    @Test
    void shouldFindTheTopOfATreeThroughEveryOwnerThatHasGone() {
        Kube set = JOB_SET.named("set").under(TRAIN_JOB);
        Kube job = JOB.named("workers").under(set);
        Kube worker = pod("worker", 1).under(job);
        bench.put(TRAIN_JOB.label("team", "ml"), set, job).delete(job, set).put(worker);

        assertThat(bench.application(job).at("/topLevel/kind").asText()).isEqualTo("TrainJob");
        assertThat(bench.live(4).coreSeconds(SpanSums.By.TEAM)).isEqualTo(Map.of("ml", 4L));
        assertThat(bench.delete(worker, TRAIN_JOB).table(Topic.APPLICATIONS)).isEmpty();
    }

    @Test
    void shouldLeaveANamesakeToItsOwnParent() {
        Kube alone = RAY_CLUSTER.named("cluster").uid("second");
        bench.put(RAY_JOB, CLUSTER).delete(CLUSTER).put(HEAD, alone);
        assertThat(bench.application(alone).has("topLevel")).isFalse();

        bench.delete(alone, HEAD).put(HEAD);
        assertThat(bench.application(alone).has("topLevel")).isFalse();
    }

    @Test
    void shouldForgetAParentAnHourAfterTheLastOfItsChildOfThatName() {
        bench.put(RAY_JOB, CLUSTER).delete(CLUSTER).live(3000).put(CLUSTER).delete(CLUSTER);
        assertThat(bench.live(3000).put(HEAD).application(CLUSTER).has("topLevel"))
                .isTrue();

        assertThat(bench.delete(HEAD).live(3601).put(HEAD).application(CLUSTER).has("topLevel"))
                .isFalse();
    }

    @Test
    void shouldMarkARunThatSucceededWithNoPodInSight() {
        Kube failed = JOB.named("failed").uid("failed");
        bench.put(RAY_JOB, failed).live(10).put(SUCCEEDED, failed.condition("Failed"));

        assertThat(runOf(RAY_JOB).get("blindShare").asInt()).isOne();
        assertThat(runOf(failed).get("blindShare").asInt())
                .as("it may well have failed for want of a pod")
                .isZero();
    }

    @Test
    void shouldMarkAParentsRunWhileItsChildrenWereNotFollowed() {
        Kube first = JOB.named("first").uid("first").under(JOB_SET);
        Kube alone = pod("alone", 1);
        bench.put(JOB_SET, first, pod("worker", 1).under(first), RAY_JOB, alone).live(30);
        bench.report(JOB.read().kind(), KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                .live(30);

        bench.put(JOB_SET.condition("Completed")).delete(RAY_JOB, alone);

        assertThat(runOf(JOB_SET).get("blindShare").asDouble()).isEqualTo(0.5);
        assertThat(runOf(RAY_JOB).get("blindShare").asDouble()).isEqualTo(0.5);
        assertThat(runOf(alone).get("blindShare").asDouble()).isZero();
    }

    @Test
    void shouldMeterFromAPodThatJoinedItsTreeInTheLastMomentsOfAGap() {
        bench.live(10).after(30).beat().live(15).after(3);
        Instant seen = bench.now;
        bench.put(RAY_JOB, HEAD).after(1).put(CLUSTER).after(3).put(SUCCEEDED);

        assertThat(runOf(RAY_JOB).get("meteredSince").asText()).isEqualTo(seen.toString());
        assertThat(runOf(RAY_JOB).at("/resourceSeconds/requests.millicpu").asText())
                .isEqualTo("8000");
    }

    private JsonNode runOf(Kube object) {
        assertThat(bench.completionsOf(object)).hasSize(1);
        return bench.completionsOf(object).get(0);
    }
}
