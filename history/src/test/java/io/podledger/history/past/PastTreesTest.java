package io.podledger.history.past;

import static io.podledger.aggregate.Bench.NS;
import static io.podledger.aggregate.Bench.START;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Batch;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Paging;
import io.podledger.history.Pasts;
import io.podledger.history.report.Report;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.history.runs.RunTotals;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.output.Completion;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A RayJob hands its claim to its cluster, whose pod holds on after the job has ended. */
class PastTreesTest {
    private static final Kube JOB = Batch.RAY_JOB;
    private static final Kube CLUSTER = Batch.RAY_CLUSTER.named("cluster").under(JOB);
    private static final Kube HEAD = Kube.pod("head", 1).under(CLUSTER);

    private final Bench bench = new Bench()
            .start(Kube.namespace("ns"))
            .live(10)
            .put(JOB)
            .live(10)
            .put(CLUSTER)
            .live(10)
            .put(HEAD)
            .live(10);

    @Test
    void shouldShowTheTreeAsItWasShownLive() {
        JsonNode live = bench.application(JOB).get("tree");
        end();

        JsonNode then = Json.tree(new PastQueries(Pasts.of(bench), START.plusSeconds(35)).applications(NS, Paging.ALL))
                .get("items");

        assertThat(then)
                .map(item -> item.get("name").asText() + " "
                        + item.at("/topLevel/name").asText())
                .containsExactly("cluster job", "job ");
        assertThat(then.at("/1/tree")).isEqualTo(live);
        assertThat(live.at("/held/pods").asInt()).isOne();
    }

    @Test
    void shouldHaveATreeStartOnceAndEndWhenItDoes() {
        end();

        assertThat(ChangeQueries.changes(Pasts.of(bench), NS, START, null, ChangeQueries.Order.TIME, Paging.ALL)
                        .page()
                        .items())
                .map(change -> Duration.between(START, change.at()).toSeconds() + " "
                        + change.application().kind() + " " + change.change())
                .containsExactly("10 RayJob STARTED", "30 RayJob GREW", "43 RayJob ENDED");
    }

    @Test
    void shouldGiveARunWhatItsPodsHeldAfterItsEnd() {
        end();
        Completion run =
                new CompletionQueries(Pasts.of(bench)).completion("c", "RayJob").value();

        assertThat(run.resourceSeconds()).containsEntry(Amount.PODS, "10");
        assertThat(Consumption.seconds(RunTotals.of(Pasts.of(bench), List.of(run))
                        .get(run.id())
                        .held()))
                .containsEntry(Amount.PODS, "13")
                .isEqualTo(Pasts.report(bench, Report.GroupBy.TREE, Basis.HELD)
                        .total()
                        .resourceSeconds());
    }

    private void end() {
        bench.put(JOB.set("/status", "{jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}"))
                .live(3)
                .delete(HEAD, CLUSTER)
                .live(10);
    }
}
