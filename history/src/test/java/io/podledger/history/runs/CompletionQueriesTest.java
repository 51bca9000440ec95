package io.podledger.history.runs;

import static io.podledger.aggregate.Bench.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.history.Pasts;
import io.podledger.model.output.Completion;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompletionQueriesTest {
    private final Bench bench = new Bench().start(Kube.namespace("ns"));

    @Test
    void shouldListCompletionsLatestFirstAndFiltered() {
        for (String name : List.of("one", "two", "three", "four")) {
            bench.after(1).put(Kube.spark(name, 1).state(name.equals("three") ? "FAILED" : "COMPLETED"));
        }
        var queries = new CompletionQueries(Pasts.of(bench));
        var filter = new CompletionQueries.Filter(
                "ns", "SparkApplication", null, Completion.Outcome.SUCCEEDED, Bench.START.plusSeconds(2), null, null);
        Page<Completion> first = queries.completions(
                        Bench.CLUSTER, filter, CompletionQueries.View.ALL, Paging.parse("1", null))
                .page();
        assertThat(first.items()).extracting(Completion::name).containsExactly("four");
        assertThat(queries.completions(
                                Bench.CLUSTER, filter, CompletionQueries.View.ALL, Paging.parse("9", first.next()))
                        .page()
                        .items())
                .extracting(Completion::name)
                .containsExactly("two");
    }

    @Test
    void shouldSearchAllRunsAndPutTheVeryNameFirst() {
        for (String name : List.of("etl", "b-etl", "other", "a-etl")) {
            bench.after(1).put(Kube.spark(name, 1).state("COMPLETED"));
        }
        var queries = new CompletionQueries(Pasts.of(bench));
        var all = new CompletionQueries.Filter(null, null, null, null, null, null, null);
        var view = new CompletionQueries.View("ETL", true, CompletionQueries.Order.NAME);

        Page<Completion> first = queries.completions(Bench.CLUSTER, all, view, Paging.parse("2", null))
                .page();

        assertThat(first.items()).extracting(Completion::name).containsExactly("etl", "a-etl");
        assertThat(queries.completions(Bench.CLUSTER, all, view, Paging.parse("2", first.next()))
                        .page()
                        .items())
                .extracting(Completion::name)
                .containsExactly("b-etl");
    }

    @Test
    void shouldFindARunByItsIdAndRunsByTheirTime() {
        Kube first = Kube.pod("a", 1);
        Kube second = Kube.pod("b", 1);
        bench.start(first, second).live(5).put(first.ended(5)).live(5).put(second.ended(10));
        var runs = new CompletionQueries(Pasts.of(bench));

        assertThat(runs.completion(Bench.CLUSTER, "b").value().name()).isEqualTo("b");
        assertThatThrownBy(() -> runs.completion(Bench.CLUSTER, "c")).hasMessageContaining("there is no run");
        assertThat(runs.completions(
                                Bench.CLUSTER,
                                new CompletionQueries.Filter(null, null, null, null, null, null, START.plusSeconds(10)),
                                CompletionQueries.View.ALL,
                                Paging.ALL)
                        .page()
                        .items())
                .map(Completion::name)
                .containsExactly("a");
    }
}
