package io.podledger.aggregate.live;

import static io.podledger.aggregate.Batch.FLINK;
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
import io.podledger.aggregate.admission.FitAnswer;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.admission.FitQueries;
import io.podledger.aggregate.query.usage.PodQueries;
import io.podledger.model.Topic;
import io.podledger.model.event.Source;
import io.podledger.model.output.Correction;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Applications that have children. */
class TreeTest {
    private static final Kube SET = JOB_SET.under(TRAIN_JOB);
    private static final Kube FIRST = JOB.named("first").under(SET);
    private static final Kube SECOND = JOB.named("second").under(SET);
    private static final Kube WORKER = pod("worker", 1).under(FIRST);

    private final Bench bench = new Bench();

    @BeforeEach
    void start() {
        bench.source = new Source(
                "a", Source.Origin.KUBERNETES, "uid-1", 1, null, "team", List.of("project"), List.of(), null, true);
        bench.start(namespace("ns").label("team", "house"));
    }

    @Test
    void shouldCommitOnlyWhatItsDescendantsHaveYetToCreate() {
        assertThat(bench.put(TRAIN_JOB)
                        .application(TRAIN_JOB)
                        .at("/problem/field")
                        .asText())
                .isEqualTo("size");

        bench.put(SET, FIRST, WORKER);

        assertThat(bench.millicpu("committed")).isEqualTo(2000);
        assertThat(bench.application(SET).at("/committed/requests.millicpu").asInt())
                .isEqualTo(1000);
        JsonNode top = bench.application(TRAIN_JOB);
        assertThat(top.has("problem")).isFalse();
        assertThat(Stream.of("held", "declared", "committed"))
                .map(figure -> top.at("/tree/" + figure + "/requests.millicpu").asInt())
                .containsExactly(1000, 2000, 2000);
        assertThat(bench.application(FIRST).at("/topLevel/kind").asText()).isEqualTo("TrainJob");
    }

    @Test
    void shouldCountWhatWaitsOnceThoughEveryLevelIsSuspended() {
        Stream.of(TRAIN_JOB, SET, FIRST.set("/spec/parallelism", 1), SECOND.set("/spec/parallelism", 1))
                .forEach(object -> bench.put(object.set("/spec/suspend", true)));
        assertThat(bench.millicpu("waiting")).isEqualTo(2000);
        assertThat(bench.application(TRAIN_JOB).at("/waiting/pods").asInt()).isEqualTo(2);

        bench.put(TRAIN_JOB, SET);
        assertThat(List.of(bench.millicpu("waiting"), bench.millicpu("committed")))
                .containsExactly(0L, 2000L);
    }

    @Test
    void shouldJoinFlinksDeploymentThoughItsOwnerIsNoController() {
        Kube managers = Kube.deployment("job", 1)
                .set(
                        "/metadata/ownerReferences",
                        "[{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, name: job}]");
        bench.put(
                FLINK,
                managers,
                pod("jobmanager", 1).ofDeployment("job"),
                pod("taskmanager", 1).under(managers));
        assertThat(List.of(bench.millicpu("held"), bench.millicpu("committed"))).containsExactly(2000L, 2000L);
    }

    @Test
    void shouldHandTeamsAndLabelsUpAndDownAndFollowTheirChanges() {
        bench.put(TRAIN_JOB, SET, FIRST, SECOND, WORKER.label("project", "llm").label("other", "x"));
        assertThat(bench.application(SECOND).get("labels")).hasToString("{\"project\":\"llm\"}");
        assertThat(teamOf(SECOND)).isEqualTo("house");

        assertThat(bench.put(namespace("ns").label("team", "moved"))
                        .application(SECOND)
                        .get("team")
                        .asText())
                .isEqualTo("moved");

        bench.put(TRAIN_JOB.label("team", "ml"), FIRST.label("team", "guests"));
        assertThat(List.of(teamOf(TRAIN_JOB), teamOf(FIRST))).containsExactly("ml", "guests");
        assertThat(bench.delete(TRAIN_JOB).completionsOf(TRAIN_JOB))
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.get("team").asText()).isEqualTo("ml");
                    assertThat(run.at("/labels/project").asText()).isEqualTo("llm");
                    assertThat(run.at("/stillHeld/pods").asInt()).isOne();
                });
    }

    @Test
    void shouldReportATreeAsOneRow() {
        bench.put(
                        TRAIN_JOB.named("train"),
                        JOB_SET.under(TRAIN_JOB.named("train")),
                        FIRST,
                        SECOND,
                        WORKER,
                        pod("other", 2).under(SECOND),
                        pod("alone", 4))
                .live(10);
        bench.delete(TRAIN_JOB.named("train"), JOB_SET, FIRST, WORKER).live(10);
        assertThat(bench.coreSeconds(SpanSums.By.TREE)).isEqualTo(Map.of("train", 50L, "alone", 80L));
    }

    @Test
    void shouldGiveBackTheWholeTreeWhenItsManifestIsTriedAgain() {
        bench.put(
                Kube.of("v1", "ResourceQuota", "q").set("/spec/hard", "{cpu: 2}"),
                RAY_JOB,
                RAY_CLUSTER.under(RAY_JOB),
                pod("head", 1).under(RAY_CLUSTER));
        var fit = new FitQueries(bench.router());

        assertThat(Stream.of(RAY_JOB, RAY_JOB.named("another"), TRAIN_JOB))
                .map(job -> fit.fit(Bench.NS, List.of(job.read()))
                        .value()
                        .answer()
                        .trial()
                        .verdict())
                .containsExactly(FitAnswer.Verdict.FITS, FitAnswer.Verdict.DOES_NOT_FIT, FitAnswer.Verdict.CANNOT_TELL);
        assertThat(new PodQueries(bench.router())
                        .podsOf(Bench.NS, "RayJob", "job", Paging.ALL)
                        .items())
                .hasSize(1);
    }

    @Test
    void shouldComeToNoHarmFromACircleOfOwners() {
        Kube[] circle = {JOB_SET.under(RAY_JOB), RAY_JOB.under(JOB_SET), FIRST.under(FIRST), WORKER};
        assertThat(bench.put(circle).start(circle).millicpu("committed")).isEqualTo(3000);
        bench.delete(circle);
        assertThat(bench.table(Topic.APPLICATIONS)).isEmpty();
        assertThat(bench.status().corrections()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a/c/ns/job/JobSet.jobset.x-k8s.io",
                "a/c/ns/first/Job.batch",
                "a/c/ns/job/TrainJob.trainer.kubeflow.org",
                "S/c/ns/job/JobSet.jobset.x-k8s.io/asked/."
            })
    void shouldRepairATreeThatHasLostAnEntry(String key) {
        Kube[] all = {namespace("ns"), TRAIN_JOB, SET, FIRST, WORKER};
        JsonNode tree = bench.put(all).application(TRAIN_JOB).get("tree");
        assertThat(bench.copyOfStore()).containsKey(key);

        bench.restartWith(Collections.singletonMap(key, null)).start(all).beat();

        assertThat(bench.status().corrections()).extracting(Correction::cause).contains(Correction.Cause.RECOUNT);
        assertThat(bench.application(TRAIN_JOB).get("tree")).isEqualTo(tree);
        assertThat(bench.millicpu("committed")).isEqualTo(2000);
    }

    @Test
    void shouldJoinWhatWasStoredBeforeIngestWasUpgraded() {
        var old = new Bench();
        Source upgraded = old.source;
        old.source = new Source("a", Source.Origin.KUBERNETES, "uid-1", 1, null, "team", null, List.of(), null, true);
        Kube held = JOB.named("held").set("/spec/suspend", true);
        old.start(FIRST, WORKER, held).live(100);

        old.source = upgraded;
        old.start(FIRST, WORKER, held, JOB_SET).live(30).put(JOB_SET.condition("Completed"));

        assertThat(old.millicpu("waiting")).isEqualTo(2000);
        assertThat(old.completionsOf(JOB_SET).get(0).at("/resourceSeconds/pods").asText())
                .isEqualTo("130");
        assertThat(old.status().corrections()).isEmpty();
    }

    private String teamOf(Kube object) {
        return bench.application(object).get("team").asText();
    }
}
