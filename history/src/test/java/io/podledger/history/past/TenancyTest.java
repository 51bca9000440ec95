package io.podledger.history.past;

import static io.podledger.aggregate.Bench.NS;
import static io.podledger.aggregate.Bench.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.advice.RecommendationQueries;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.history.Bills;
import io.podledger.history.Pasts;
import io.podledger.history.parquet.ParquetDays;
import io.podledger.history.report.Report;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.history.table.Sql;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindStatus;
import io.podledger.model.output.Completion;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The namespace is made again at second 100, and the caller's rights are for that one. */
class TenancyTest {
    private static final Kube OLD = Kube.namespace("ns").created(-9).uid("first");
    private static final Kube NEW = Kube.namespace("ns").created(100).uid("second");
    private static final Kube THEIRS =
            Kube.pod("secret", 4).label("team", "secret").created(0).placed(0);
    private static final Kube QUOTA = Kube.quota("cpu: 77").named("secret");
    private static final Kube OURS = Kube.pod("own", 1).created(110).placed(110);

    private final Bench bench = new Bench();

    enum Handover {
        WATCHED,
        /** The predecessor's pod is seen to go only after the namespace was made. */
        LAGGING,
        IN_A_GAP
    }

    @ParameterizedTest
    @EnumSource
    void shouldShowNothingOfAnEarlierNamespace(Handover handover) {
        bench.start(OLD, THEIRS, QUOTA).poll(THEIRS.using(1, 1));
        switch (handover) {
            case WATCHED ->
                bench.live(90)
                        .delete(THEIRS, QUOTA, OLD)
                        .live(10)
                        .put(NEW)
                        .live(20)
                        .put(OURS);
            case LAGGING ->
                bench.live(100)
                        .delete(QUOTA, OLD)
                        .put(NEW)
                        .live(5)
                        .delete(THEIRS)
                        .live(15)
                        .put(OURS);
            case IN_A_GAP -> bench.live(60).after(60).start(NEW, OURS);
        }
        bench.live(30).put(OURS.phase("Succeeded")).live(10);

        assertThat(answers(Grant.ALL)).allMatch(answer -> answer.contains("secret"));
        assertThat(answers(tenant())).noneMatch(answer -> answer.contains("secret"));
        assertThat(new Bills(router(tenant()), Pasts.historyOf(bench))
                        .report(START, Report.GroupBy.NAMESPACE)
                        .total()
                        .resourceSeconds())
                .containsEntry(Amount.CPU, "40000");
        assertThat(new CompletionQueries(past(router(tenant())))
                        .completions("c", anyRun(), CompletionQueries.View.ALL, Paging.ALL)
                        .page()
                        .items())
                .extracting(Completion::name)
                .containsExactly("own");
        assertThat(Json.tree(HistoryQueries.history(past(router(tenant())), NS, START, START.plusSeconds(100), 5))
                        .findValues("held"))
                .hasSize(5)
                .allMatch(JsonNode::isEmpty);
        assertThatThrownBy(() ->
                        new PastQueries(past(router(tenant())), START.plusSeconds(30)).application(NS, "Pod", "secret"))
                .hasMessageContaining("has no application");
    }

    @Test
    void shouldExportOnlyWhatTheCallerMaySee(@TempDir Path folder) throws IOException {
        bench.start(OLD, THEIRS, Kube.pod("next-door", 1).in("other"), Kube.node("n", 4, "plain"))
                .live(90)
                .delete(THEIRS, OLD)
                .live(10)
                .put(NEW)
                .live(10)
                .put(OURS)
                .live(10);
        Past past = past(router(tenant()));
        Path file = folder.resolve("day.parquet");

        try (OutputStream out = Files.newOutputStream(file)) {
            new ParquetDays(past).write(ParquetDays.Table.SPANS, LocalDate.parse("2026-03-01"), out);
        }

        assertThat(past.session()
                        .list(Sql.of("SELECT name FROM read_parquet(?)", file.toString()), row -> row.getString(1)))
                .containsExactly("own");
    }

    @Test
    void shouldShowNoQuotaOfThePredecessorThatWasFoundGoneOnlyAfterAGap() {
        bench.start(OLD, QUOTA)
                .live(60)
                .after(60)
                .start(NEW, Kube.quota("cpu: 1"))
                .live(20);

        assertThat(Json.tree(List.of(
                                new PastQueries(past(router(tenant())), START.plusSeconds(30)).namespace(NS),
                                new PastQueries(past(router(tenant())), START.plusSeconds(110)).namespace(NS),
                                ChangeQueries.changes(
                                        past(router(tenant())), NS, START, null, ChangeQueries.Order.TIME, Paging.ALL)))
                        .findValuesAsText("name"))
                .containsExactly("q");
    }

    @Test
    void shouldAnswerWhileAKindHasBeenBlindSinceBeforeTheHandover() {
        bench.start(OLD, THEIRS)
                .live(60)
                .report(GroupKind.JOB, KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                .live(40)
                .put(NEW)
                .live(5)
                .delete(THEIRS)
                .put(OURS)
                .live(10);

        assertThat(new Bills(router(tenant()), Pasts.historyOf(bench))
                        .report(START, Report.GroupBy.APPLICATION)
                        .items())
                .map(Bills::nameOf)
                .containsExactly("own");
    }

    @Test
    void shouldNotAnswerWithThePredecessorsPresentWhileTheBooksAreBehind() {
        bench.start(OLD, THEIRS).after(120);

        assertThatThrownBy(() -> new UsageQueries(router(tenant())).namespace(NS))
                .hasMessageContaining("have yet to hear");
        assertThatThrownBy(() -> new UsageQueries(router(tenant())).namespaces("c", Listing.byName(Paging.ALL)))
                .hasMessageContaining("have yet to hear");
    }

    @Test
    void shouldNotAdviseAWorkloadByItsNamesakeInAnEarlierNamespace() {
        Kube web = Kube.pod("a", 1).ofDeployment("web");
        bench.start(OLD, web)
                .poll(web.using(8, 1))
                .live(90)
                .delete(web, OLD)
                .live(10)
                .put(
                        NEW,
                        Kube.deployment("web", 1).set("/spec/template/spec/containers", "[{name: main}]"),
                        Kube.vpa("v", "web"))
                .poll();
        assertThat(bench.table(Topic.RECOMMENDATIONS)
                        .get("c/ns/Deployment.apps/web")
                        .at("/writeback/0/containers"))
                .isEmpty();

        bench.put(web.uid("b")).live(30).poll(web.uid("b").using("10m", 1));

        assertThat(bench.table(Topic.RECOMMENDATIONS)
                        .get("c/ns/Deployment.apps/web")
                        .at("/containers/0/history/samples")
                        .asInt())
                .isOne();
    }

    @Test
    void shouldKeepOneClustersUsersOutOfAnothersBooks() {
        bench.start(OLD, THEIRS).live(10);
        QueryRouter stranger = router(new Grant(List.of(new Grant.Scope("c", null)), "uid-2"));

        assertThatThrownBy(() -> new UsageQueries(stranger).namespace(NS))
                .hasMessageContaining("check this server's --cluster");
        assertThatThrownBy(() -> new Bills(stranger, Pasts.historyOf(bench)).report(START, Report.GroupBy.NAMESPACE))
                .hasMessageContaining("check this server's --cluster");
    }

    private List<String> answers(Grant grant) {
        QueryRouter router = router(grant);
        return Stream.of(
                        new Bills(router, Pasts.historyOf(bench)).report(START, Report.GroupBy.APPLICATION),
                        new Bills(router, Pasts.historyOf(bench)).report(START, Report.GroupBy.TEAM),
                        new PastQueries(past(router), START.plusSeconds(30)).breakdown(NS, true),
                        new PastQueries(past(router), START.plusSeconds(30)).namespace(NS),
                        ChangeQueries.changes(past(router), NS, START, null, ChangeQueries.Order.TIME, Paging.ALL),
                        new CompletionQueries(past(router))
                                .completions("c", anyRun(), CompletionQueries.View.ALL, Paging.ALL),
                        new RecommendationQueries(router).ranked("c", "ns", ScaledResource.CPU, Paging.ALL),
                        new RecommendationQueries(router).ranked("c", null, ScaledResource.CPU, Paging.ALL))
                .map(answer -> Json.tree(answer).toString())
                .toList();
    }

    private static CompletionQueries.Filter anyRun() {
        return new CompletionQueries.Filter(null, null, null, null, null, null, null);
    }

    private static Grant tenant() {
        return new Grant(List.of(new Grant.Scope("c", "ns", START.plusSeconds(100))), "uid-1");
    }

    private QueryRouter router(Grant grant) {
        return new QueryRouter(Partitions.of(bench.store(), bench.samples()), () -> bench.now, grant, new Clusters());
    }

    private Past past(QueryRouter router) {
        return Pasts.of(router, Pasts.historyOf(bench));
    }
}
