package io.podledger.aggregate.runs;

import static io.podledger.aggregate.Kube.pod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.event.KindStatus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class KubeflowRunTest {
    private static final Kube JOB = Kube.spark("job", 1);
    private static final Kube RUNNING =
            JOB.submission("s1", 1).state("RUNNING").text("/status/sparkApplicationId", "spark-1");

    private final Bench bench = new Bench().start(Kube.namespace("ns"));

    @Test
    void shouldAnnounceARetriedRunOnce() {
        Kube second = RUNNING.submission("s2", 2);
        bench.put(
                JOB,
                JOB.submission("s1", 1).state("SUBMISSION_FAILED"),
                second.state("SUBMITTED"),
                second,
                pod("driver", 1).ofSpark("job"));
        Kube done = second.state("COMPLETED").text("/status/terminationTime", "2026-03-01T00:00:07Z");
        bench.after(9).put(done, done.label("one", "more")).delete(done);

        assertThat(bench.records(Topic.COMPLETIONS))
                .singleElement()
                .satisfies(completion -> assertThat(
                                completion.<ObjectNode>deepCopy().<JsonNode>without("position"))
                        .isEqualTo(Json.read("""
                        {"schema":1,"id":"job:s2","cluster":"c","namespace":"ns","group":"sparkoperator.k8s.io","kind":"SparkApplication",
                         "name":"job","uid":"job","outcome":"succeeded","finishedAt":"2026-03-01T00:00:07Z","observedAt":"2026-03-01T00:00:09Z",
                         "topLevel":{"group":"sparkoperator.k8s.io","kind":"SparkApplication","name":"job"},
                         "disruptions":{},"backfill":false,"blindShare":0,"attempt":2,"sparkApplicationId":"spark-1","meteredSince":"2026-03-01T00:00:00Z",
                         "resourceSeconds":{"pods":"9","requests.millicpu":"9000"},"peak":{"pods":1,"requests.millicpu":1000},
                         "stillHeld":{"pods":1,"requests.millicpu":1000}}""".getBytes(UTF_8), JsonNode.class)));
    }

    @Test
    void shouldSayNothingMoreWhenAFailedApplicationIsDeleted() {
        bench.put(
                        RUNNING,
                        RUNNING.state("FAILED")
                                .text("/status/applicationState/errorMessage", "driver died with exit code 3"))
                .delete(JOB);
        assertThat(bench.outcomes()).containsExactly("failed");
        assertThat(bench.records(Topic.COMPLETIONS).get(0).get("errorMessage").asText())
                .isEqualTo("exit code 3");
    }

    @Test
    void shouldTellADeletionThatWasSeenFromOneThatWasNot() {
        bench.put(RUNNING, Kube.spark("seen", 1))
                .delete(Kube.spark("seen", 1))
                .after(600)
                .start();
        assertThat(bench.outcomes()).containsExactly("deleted", "unknown");
    }

    @Test
    void shouldAnnounceARunThatEndedWhileIngestWasDown() {
        bench.put(RUNNING).after(600).start(RUNNING.state("COMPLETED")).start(RUNNING.state("COMPLETED"));
        assertThat(bench.records(Topic.COMPLETIONS))
                .extracting(completion -> completion.get("backfill").asBoolean())
                .containsExactly(false);
    }

    @Test
    void shouldBackfillWithWhatIsStillHeldWhateverTheOrderOfKinds() {
        var fresh = new Bench()
                .report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.SYNCING, null))
                .start(RUNNING.state("COMPLETED"));
        fresh.list(GroupKind.POD, 0, pod("driver", 2).ofSpark("job")).report(GroupKind.POD, KindStatus.LIVE);
        JsonNode completion = fresh.records(Topic.COMPLETIONS).get(0);
        assertThat(completion.get("backfill").asBoolean()).isTrue();
        assertThat(completion.has("resourceSeconds")).isFalse();
        assertThat(completion.at("/stillHeld/requests.millicpu").asLong()).isEqualTo(2000);
    }

    @Test
    void shouldSupersedeARunThatAnEditRestarts() {
        Kube edited = RUNNING.generation(2);
        bench.put(
                RUNNING,
                edited,
                edited.state("INVALIDATING"),
                edited.state("INVALIDATING").generation(3),
                JOB.generation(3).submission("s1", 0).state("PENDING_RERUN"));
        bench.put(JOB.generation(3).submission("s2", 1).state("COMPLETED"));
        assertThat(ids()).containsExactly("job:s1", "job:s2");
        assertThat(bench.outcomes()).containsExactly("superseded", "succeeded");
    }

    @Test
    void shouldNoticeARestartThatHappenedUnseen() {
        bench.put(RUNNING).start(RUNNING.generation(2).submission("s2", 1).state("FAILED"));
        assertThat(bench.outcomes()).containsExactly("superseded", "failed");
    }

    @Test
    void shouldOpenANewRunOnlyWhenAnEditOfAnEndedApplicationTakesEffect() {
        Kube done = RUNNING.state("COMPLETED");
        bench.put(done, done.generation(2));
        assertThat(ids()).containsExactly("job:s1");
        bench.put(done.generation(2).state("INVALIDATING")).delete(JOB);
        assertThat(bench.outcomes()).containsExactly("succeeded", "deleted");
        assertThat(bench.records(Topic.COMPLETIONS).get(1).has("sparkApplicationId"))
                .isFalse();
    }

    @Test
    void shouldMeterEachRunApart() {
        Kube driver = pod("driver", 1).ofSpark("job");
        Kube executor = pod("executor", 4).ofSpark("job");
        bench.put(driver)
                .after(1)
                .put(RUNNING, executor)
                .after(9)
                .delete(executor)
                .after(2)
                .put(RUNNING.state("COMPLETED"));
        bench.after(15)
                .put(RUNNING.generation(2).state("INVALIDATING"))
                .after(3)
                .put(RUNNING.generation(2).submission("s2", 1).state("FAILED"));
        assertThat(bench.records(Topic.COMPLETIONS))
                .extracting(run ->
                        run.at("/resourceSeconds/requests.millicpu").asText() + " " + run.at("/peak/requests.millicpu"))
                .containsExactly("48000 5000", "3000 1000");
    }

    @Test
    void shouldKeepOneRunThroughASuspension() {
        bench.put(
                RUNNING,
                RUNNING.generation(2).state("SUSPENDED"),
                RUNNING.generation(3).state("RESUMING"));
        bench.put(RUNNING.generation(3).submission("s2", 2).state("COMPLETED"));
        assertThat(ids()).containsExactly("job:s2");
    }

    @Test
    void shouldAnnounceARunWhoseSpecCannotBeRead() {
        bench.put(RUNNING.set("/spec/driver", "[]").state("FAILED"));
        assertThat(bench.outcomes()).containsExactly("failed");
    }

    @Test
    void shouldNotAnnounceAgainWhatComesBackIntoView() {
        bench.put(RUNNING.state("COMPLETED")).report(GroupKind.KUBEFLOW_APPLICATION, KindStatus.UNWATCHED);
        bench.report(GroupKind.KUBEFLOW_APPLICATION, KindStatus.LIVE).start(RUNNING.state("COMPLETED"));
        assertThat(ids()).containsExactly("job:s1");
    }

    @Test
    void shouldForgetThatItAnnouncedARunOnceThatIsNoLongerHistory() {
        bench.put(RUNNING.state("COMPLETED"))
                .after(LedgerConfig.DEFAULT.retention().toSeconds())
                .beat();
        assertThat(bench.store().rows(StoreKeys.announced(Bench.CLUSTER))).hasSize(1);

        bench.after(Duration.ofDays(33).toSeconds()).live(3700);

        assertThat(bench.store().rows(StoreKeys.announced(Bench.CLUSTER))).isEmpty();
    }

    private List<String> ids() {
        return bench.records(Topic.COMPLETIONS).stream()
                .map(completion -> completion.get("id").asText())
                .toList();
    }
}
