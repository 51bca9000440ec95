package io.podledger.e2e.batch;

import static io.podledger.e2e.batch.PlayedOperator.CRON_WORKFLOW;
import static io.podledger.e2e.batch.PlayedOperator.DECLARED;
import static io.podledger.e2e.batch.PlayedOperator.JOBS;
import static io.podledger.e2e.batch.PlayedOperator.TRAIN_JOB;
import static io.podledger.e2e.batch.PlayedOperator.VOLCANO;
import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Every batch operator's job on the real API server, in step. {@code -Dcrds=DIR} installs the real CRDs in place of stand-ins. */
@MostlyWaits
class BatchIT {
    private static final String KINDS = """
        kinds:
          - {group: example.com, version: v1, kind: Render, suspended: /spec/paused, state: /status/phase, succeeded: [Done],
             podSets: [{name: workers, template: /spec/workers/template, replicas: /spec/workers/count}]}
        """;
    private static final int ALL_CORES = 2 * JOBS.size();
    private static final List<PlayedOperator> MAKING_PODS =
            JOBS.stream().filter(job -> !job.runsJobs()).toList();

    private final ControlPlane plane = ControlPlane.get();
    private final Tenant ns = plane.namespace("batch");
    private final String standIns = Stream.concat(JOBS.stream(), Stream.of(CRON_WORKFLOW))
            .map(PlayedOperator::standInCrd)
            .collect(Collectors.joining());

    @AfterEach
    void removeCrds() {
        plane.withInput(standIns, "delete", "--ignore-not-found", "-f", "-").output();
    }

    @Test
    void shouldKeepTheTotalRightAtEveryStepAndAnnounceEachRunOnce() throws IOException {
        Path kinds = Files.writeString(Shell.directory("kinds").resolve("kinds.yaml"), KINDS);
        String kafka = TestKafka.flags("batch.");
        String ingest = "ingest --namespaces batch --keep-labels app --kinds " + kinds + " --kubeconfig "
                + plane.kubeconfig() + " " + kafka;
        try (var serve = Product.start("serve --data-dir " + Shell.directory("data") + " " + kafka)) {
            try (var first = Product.start(ingest)) {
                awaitKinds(serve, "absent");
                installCrds();
                awaitKinds(serve, "live");
                waitAndStart(serve);
                first.kill();
            }
            MAKING_PODS.forEach(job -> job.makePod(ns, job.name(), 1));
            VOLCANO.end(ns);
            try (var second = Product.start(ingest)) {
                awaitCores(serve, ALL_CORES - 2, ALL_CORES - 2, 0);
                answersQuestions(serve);
                end(serve);
                removeCrds();
                awaitKinds(serve, "absent");
                Shell.Result verified = Product.run("verify " + kafka);
                assertThat(verified.exit()).as(verified.toString()).isZero();
                second.stop();
            }
        }
    }

    private void waitAndStart(Product serve) {
        // A TrainJob's size is not known until it has a JobSet.
        int known = ALL_CORES - 2;
        JOBS.forEach(job -> job.submit(ns, true));
        ns.apply(CRON_WORKFLOW.manifest(false));
        awaitCores(serve, 0, 0, known);
        serve.awaitCores(ns.path(), "recurring", 2);
        assertThat(serve.get(ns.path() + "/applications/TrainJob/trainjob")
                        .at("/problem/reason")
                        .asText())
                .contains("ClusterTrainingRuntime torch");
        assertThat(serve.get(ns.path() + "/applications/Render/render")
                        .get("queue")
                        .asText())
                .isEqualTo("gpus");

        JOBS.forEach(job -> job.submit(ns, false));
        awaitCores(serve, 0, known, 0);

        JOBS.forEach(job -> job.makeChildren(ns, job.name()));
        int ofJobs = ALL_CORES - 2 * MAKING_PODS.size();
        awaitCores(serve, ofJobs, ALL_CORES, 0);

        MAKING_PODS.forEach(job -> job.makePod(ns, job.name(), 0));
        awaitCores(serve, ofJobs + MAKING_PODS.size(), ALL_CORES, 0);
    }

    private void answersQuestions(Product serve) {
        assertThat(serve.get("/v1/applications?team=ml&labelSelector=app%3Dtrainjob")
                        .get("items"))
                .extracting(row -> row.get("name").asText() + " "
                        + row.at("/tree/held/pods").asText())
                .containsExactlyInAnyOrder("trainjob 2", "trainjob-0 2", "trainjob-0-0 ", "trainjob-0-1 ");

        ns.apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: " + ALL_CORES
                + "}}}");
        String another = DECLARED.manifest(false).replace("name: render,", "name: another,");
        eventually(() -> assertThat(
                        Stream.of(another, another.replace("count: 2", "count: 3"), TRAIN_JOB.manifest(false)))
                .map(manifest ->
                        serve.post(ns.path() + "/fit", manifest).get("verdict").asText())
                .containsExactly("fits", "does_not_fit", "cannot_tell"));
    }

    private void end(Product serve) {
        JOBS.stream().filter(job -> !job.equals(VOLCANO)).forEach(job -> job.end(ns));
        awaitCores(serve, 0, 0, 0);
        eventually(() -> assertThat(serve.get("/v1/completions").get("items"))
                .filteredOn(run -> run.at("/topLevel/name").equals(run.get("name")))
                .extracting(run -> String.join(
                        " ",
                        run.get("name").asText(),
                        run.get("outcome").asText(),
                        run.get("team").asText(),
                        run.at("/peak/pods").asText()))
                .containsExactlyInAnyOrderElementsOf(JOBS.stream()
                        .map(job -> job.name() + (job.done() == null ? " deleted" : " succeeded") + " ml "
                                + (job.equals(VOLCANO) ? 1 : 2))
                        .toList()));
    }

    private void installCrds() {
        String real = System.getProperty("crds");
        plane.withInput(real == null ? standIns : DECLARED.standInCrd(), "create", "-f", "-")
                .output();
        if (real != null) {
            plane.kubectl("create", "-f", real);
        }
        plane.kubectl("wait", "--for=condition=Established", "crd", "--all");
    }

    private static void awaitKinds(Product serve, String state) {
        eventually(() -> assertThat(JOBS)
                .allSatisfy(job -> assertThat(serve.kind(new GroupKind(job.group(), job.kind())))
                        .as(job.kind())
                        .isEqualTo(state)));
    }

    /** In one answer, whose top-level applications add up to it. */
    private void awaitCores(Product serve, long held, long committed, long waiting) {
        eventually(() -> {
            JsonNode namespace = serve.get("/v1/namespaces?namespace=batch").at("/items/0");
            assertThat(Stream.of("held", "committed", "waiting").map(figure -> cores(namespace, figure)))
                    .as(namespace::toString)
                    .containsExactly(held, committed, waiting);
            assertThat(namespace
                            .get("applications")
                            .valueStream()
                            .filter(row -> !row.has("topLevel"))
                            .mapToLong(row -> cores(row.has("tree") ? row.get("tree") : row, "committed"))
                            .sum())
                    .isEqualTo(committed);
        });
    }

    private static long cores(JsonNode figures, String figure) {
        return figures.path(figure).path(Amount.CPU).asLong() / 1000;
    }
}
