package io.podledger.aggregate.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.admission.FitAnswer.Start;
import io.podledger.aggregate.admission.FitAnswer.Verdict;
import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.FitQueries;
import io.podledger.aggregate.query.admission.QueueQueries;
import io.podledger.aggregate.query.admission.RefusalQueries;
import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.kinds.spi.Definition;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.KindStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class QueueTest {
    private static final String GPU = "requests.nvidia.com/gpu";
    private static final Kube OURS = queue("ours", 4);
    private static final Kube LOCAL = kueue("LocalQueue", "q").text("/spec/clusterQueue", "ours");

    private final Bench bench = new Bench().start(Kube.namespace("ns"), kueue("ResourceFlavor", "a100"), OURS, LOCAL);

    @Test
    void shouldTellWhetherAJobStartsNowWaitsOrNeverStarts() {
        bench.put(using(OURS, 3));

        assertThat(fit(job("j", 1)).trial().verdict()).isEqualTo(Verdict.FITS);
        assertThat(fit(job("j", 2)).trial().reason())
                .isEqualTo("it would wait: it needs 2 nvidia.com/gpu of flavor a100, and ClusterQueue ours has 1 free");
        assertThat(fit(job("j", 2)).trial().verdict()).isEqualTo(Verdict.DOES_NOT_FIT);
        assertThat(fit(job("j", 800)).trial().reason())
                .isEqualTo(
                        "it can never start: it needs 800 nvidia.com/gpu of flavor a100, and ClusterQueue ours can have at most 4");
        assertThat(start(job("j", 1), job("k", 1))).as("the two together").isEqualTo(Start.WAITS);
        assertThat(start(job("j", 1).label(Definition.QUEUE_LABEL, "slip"))).isEqualTo(Start.NEVER);
    }

    @Test
    void shouldFindTheQueueOfAScheduleAndTheDefaultOne() {
        Kube plain = job("j", 5).set("/metadata/labels", "{}");

        assertThat(start(Kube.of("batch/v1", "CronJob", "c")
                        .set("/spec/jobTemplate", job("j", 5).json())))
                .isEqualTo(Start.NEVER);
        assertThat(fit(plain).remarks().queue()).isNull();
        bench.put(LOCAL.named("default"));
        assertThat(start(plain)).isEqualTo(Start.NEVER);
    }

    @Test
    void shouldNotSayYesWhereMoreThanQuotaDecides() {
        bench.put(OURS.set("/spec/admissionChecksStrategy/admissionChecks", "[{name: provision}]"));
        assertThat(fit(job("j", 1)).trial().verdict()).isEqualTo(Verdict.CANNOT_TELL);

        bench.put(OURS).report(KueueFamily.COHORT, KindStatus.UNWATCHED);
        assertThat(fit(job("j", 1)).trial().verdict()).isEqualTo(Verdict.CANNOT_TELL);
    }

    @Test
    void shouldNotChargeAnAdmittedJobTwice() {
        bench.put(using(OURS, 4), job("j", 4), admitted(workload("j", 4), "ours", 4));

        assertThat(start(job("j", 4))).isEqualTo(Start.NOW);
    }

    @Test
    void shouldLeaveWhatTheApiServerIsMakingToKueue() {
        assertThat(new FitQueries(bench.router())
                        .fit(Bench.NS, List.of(job("j", 800).read()))
                        .value()
                        .answer()
                        .fits())
                .isTrue();
    }

    @Test
    void shouldSayWhatAJobWaitsForAndWhoHoldsIt() {
        Kube theirs = queue("theirs", 2);
        bench.put(
                using(OURS, 1),
                using(theirs, 5),
                Kube.namespace("other"),
                LOCAL.in("other").text("/spec/clusterQueue", "theirs"),
                admitted(workload("small", 1), "ours", 1),
                admitted(workload("big", 5), "theirs", 5).in("other"),
                job("next", 2).set("/spec/suspend", true),
                workload("next", 2));

        assertThat(RefusalQueries.explain(bench.router(), Bench.NS).value().stalled())
                .singleElement()
                .extracting(RefusalQueries.Stalled::waitsFor)
                .isEqualTo("it needs 2 nvidia.com/gpu of flavor a100, and ClusterQueue ours has 0 free");
        List<QueueQueries.Queue> queues =
                QueueQueries.queues(bench.router(), Bench.CLUSTER, null).value().items();
        assertThat(queues.get(0).waiting().get(GPU)).isEqualTo(2);
        assertThat(queues.get(0).neighbours())
                .extracting(one -> one.application().name())
                .containsExactly("big");
        assertThat(Json.tree(queues.get(1).quotas().get(0)))
                .hasToString("{\"flavor\":\"a100\",\"resource\":\"" + GPU
                        + "\",\"nominal\":2,\"used\":5,\"borrowed\":3,\"available\":0}");

        var confined = new QueryRouter(
                bench.router().partitions(),
                () -> bench.now,
                new Grant(List.of(new Grant.Scope(Bench.CLUSTER, "ns"))),
                new Clusters());
        assertThat(Json.tree(QueueQueries.queues(confined, Bench.CLUSTER, null).value())
                        .toString())
                .contains("small", "next")
                .doesNotContain("theirs", "big", "other");
    }

    @Test
    void shouldGoByTheWorkloadsWhereAQueueHasNoStatus() {
        bench.put(
                admitted(workload("small", 3), "ours", 3),
                admitted(workload("done", 4), "ours", 4).condition("Finished"));

        assertThat(Stream.of(1, 2).map(gpus -> start(job("j", gpus)))).containsExactly(Start.NOW, Start.WAITS);
    }

    /** What Kueue did, as {@code BesideKueue} recorded it. */
    @Test
    void shouldAgreeWithTheRealKueue() throws IOException {
        var starts = new ArrayList<Start>();
        try (var lines = Json.MAPPER
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(
                        new GZIPInputStream(getClass().getResourceAsStream("/recorded/kueue.jsonl.gz")))) {
            lines.forEachRemaining(line -> {
                Bench world = new Bench()
                        .start(line.get("cluster")
                                .valueStream()
                                .map(one -> new Kube((ObjectNode) one))
                                .toArray(Kube[]::new));
                var key = new NamespaceKey(
                        Bench.CLUSTER, line.at("/job/metadata/namespace").asText());
                Start start = new FitQueries(world.router())
                        .fit(key, Submitted.of(new Kube((ObjectNode) line.get("job"))))
                        .value()
                        .answer()
                        .remarks()
                        .queue()
                        .start();
                starts.add(start);
                assertThat(start)
                        .as("%s", line)
                        .isIn(
                                switch (line.get("reason").asText()) {
                                    case "QuotaReserved" -> List.of(Start.NOW, Start.UNKNOWN);
                                    case "Misconfigured", "NoMatchingFlavor" -> List.of(Start.NEVER, Start.UNKNOWN);
                                    default -> List.of(Start.WAITS, Start.NEVER, Start.UNKNOWN);
                                });
            });
        }
        assertThat(starts).hasSize(320);
        assertThat(Collections.frequency(starts, Start.UNKNOWN)).isLessThan(starts.size() / 20);
    }

    private static Kube kueue(String kind, String name) {
        return Kube.of("kueue.x-k8s.io/v1beta2", kind, name);
    }

    private static Kube queue(String name, int gpus) {
        return kueue("ClusterQueue", name)
                .set(
                        "/spec",
                        "{cohortName: all, namespaceSelector: {}, resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [{name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: "
                                + gpus + "}]}]}]}");
    }

    private static Kube using(Kube queue, int gpus) {
        return queue.set(
                "/status/flavorsReservation",
                "[{name: a100, resources: [{name: nvidia.com/gpu, total: " + gpus + "}]}]");
    }

    private static Kube job(String name, int gpus) {
        return Kube.of("batch/v1", "Job", name)
                .label(Definition.QUEUE_LABEL, "q")
                .set("/spec/template", template(gpus));
    }

    private static Kube workload(String job, int gpus) {
        return kueue("Workload", "job-" + job)
                .ownedBy("batch/v1", "Job", job)
                .set("/spec", "{queueName: q, podSets: [{count: 1, template: " + template(gpus) + "}]}");
    }

    private static Kube admitted(Kube workload, String queue, int gpus) {
        return workload.condition("Admitted")
                .set(
                        "/status/admission",
                        "{clusterQueue: %s, podSetAssignments: [{count: 1, flavors: {nvidia.com/gpu: a100}, resourceUsage: {nvidia.com/gpu: %d}}]}"
                                .formatted(queue, gpus));
    }

    private static String template(int gpus) {
        return "{spec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: " + gpus + "}}}]}}";
    }

    private Start start(Kube... manifests) {
        return fit(manifests).remarks().queue().start();
    }

    private FitAnswer fit(Kube... manifests) {
        return new FitQueries(bench.router())
                .fit(Bench.NS, Submitted.of(manifests))
                .value()
                .answer();
    }
}
