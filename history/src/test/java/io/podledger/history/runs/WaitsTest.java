package io.podledger.history.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.report.Report;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Source;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitsTest {
    private final Bench bench = new Bench().start(Kube.namespace("ns")).live(20);

    @Test
    void shouldMeasureTheWaitUntilTheFirstPodIsPlacedAndCountEachDisruptionOnce() {
        Kube job = job("j", 20);
        Kube first = podOf(job, "first", 20, 50);
        Kube preempted = first.set(
                "/status/conditions", "[{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]");
        bench.put(job)
                .live(30)
                .put(first)
                .live(10)
                .put(preempted)
                .put(preempted.exited(137, "Error"))
                .delete(preempted);
        bench.live(10).put(podOf(job, "second", 70, 70)).live(10).put(job.condition("Complete"));

        JsonNode run = bench.completionsOf(job).get(0);

        assertThat(run.get("createdAt").asText()).isEqualTo("2026-03-01T00:00:20Z");
        assertThat(run.get("waitSeconds").asInt()).isEqualTo(30);
        assertThat(run.get("disruptions")).hasToString("{\"PreemptionByScheduler\":1}");
        assertThat(run.has("failure")).isFalse();
    }

    @Test
    void shouldNotGiveARunTheWaitOfItsNamesake() {
        run("j", "ml", 5, "Complete");
        Kube again = job("j", second()).uid("again");
        bench.delete(job("j", 20)).put(again).live(40).put(again.condition("Failed"));

        assertThat(bench.completionsOf(again).get(0).has("waitSeconds")).isFalse();
    }

    @Test
    void shouldNotKnowTheDisruptionsInALogThatDoesNotTellThem() {
        bench.source = new Source(
                "old", Source.Origin.KUBERNETES, "uid-1", 1, null, "team", List.of(), List.of(), null, false);
        bench.start(Kube.namespace("ns"));
        run("j", "ml", 5, "Complete");

        assertThat(bench.records(Topic.COMPLETIONS).get(0).has("disruptions")).isFalse();
        assertThat(summary().total().disruptions()).isNull();
    }

    @Test
    void shouldSumUpRunsByTeamWithPercentilesByNearestRank() {
        List.of(40, 10, 30, 20).forEach(wait -> run("ml-" + wait, "ml", wait, wait == 30 ? "Failed" : "Complete"));
        run("ads", "ads", 7, "Complete");

        assertThat(summary().items())
                .map(one -> List.of(
                        one.team(),
                        one.runs(),
                        one.failed(),
                        one.waitP50Seconds(),
                        one.waitP95Seconds(),
                        one.disruptions(),
                        one.consumption().resourceSeconds().get(Amount.CPU)))
                .containsExactly(
                        List.of("ml", 4L, 1L, 20L, 40L, 0L, "80000"), List.of("ads", 1L, 0L, 7L, 7L, 0L, "20000"));
    }

    @Test
    void shouldReportWhatFailedRunsHeld() {
        run("good", "ml", 0, "Complete");
        run("bad", "ml", 0, "Failed");
        run("worse", "ml", 0, "Failed");

        assertThat(Pasts.report(bench, Report.GroupBy.OUTCOME, Basis.HELD).items())
                .map(row -> row.owner().outcome() + " "
                        + row.consumption().resourceSeconds().get(Amount.CPU))
                .containsExactly("failed 40000", "succeeded 20000");
    }

    private RunSummaries.Summary summary() {
        return RunSummaries.of(
                        Pasts.of(bench.live(5)),
                        null,
                        new CompletionQueries.Filter(null, null, null, null, null, null, null),
                        RunSummaries.GroupBy.TEAM)
                .value();
    }

    /** It holds two cores for ten seconds. */
    private void run(String name, String team, int wait, String condition) {
        Kube job = job(name, second()).label("team", team);
        bench.put(job).live(wait);
        Kube pod = podOf(job, name + "-pod", second(), second());
        bench.put(pod)
                .live(10)
                .put(pod.ended(second()))
                .put(job.condition(condition))
                .delete(pod);
    }

    private int second() {
        return (int) Duration.between(Bench.START, bench.now).toSeconds();
    }

    private static Kube job(String name, int created) {
        return Kube.of("batch/v1", "Job", name).created(created);
    }

    private static Kube podOf(Kube job, String name, int created, int placed) {
        return Kube.pod(name, 2).under(job).created(created).placed(placed);
    }
}
