package io.podledger.audit.replay;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.report.Report;
import io.podledger.aggregate.query.report.ReportQueries;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.Logs;
import io.podledger.model.Topic;
import io.podledger.model.output.Correction;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Offsets, epochs, clocks and records that are not what they should be. */
class DistrustTest {
    private final Bench bench =
            new Bench().start(namespace("ns"), pod("steady", 1)).live(60);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldTakeBackALeapOfIngestsClock(boolean ingestRestarts) {
        bench.after(3005).beat().put(pod("meanwhile", 2)).live(10).after(-3000);
        if (ingestRestarts) {
            bench.after(100).start(namespace("ns"), pod("steady", 1), pod("meanwhile", 2));
        }
        bench.beat().put(pod("run", 4)).live(20).put(pod("run", 4).phase("Succeeded"));

        assertThat(bench.records(Topic.COMPLETIONS)
                        .get(0)
                        .at("/resourceSeconds/requests.millicpu")
                        .asText())
                .isEqualTo("80000");
        long seconds = Duration.between(Bench.START, bench.now).toSeconds();
        var truth = Map.of("steady", seconds, "meanwhile", 40L, "run", 80L);
        assertThat(bench.coreSeconds(Report.GroupBy.APPLICATION, Balance.Basis.HELD))
                .isEqualTo(truth);
        assertThat(bench.status().freshness().asOf()).isEqualTo(bench.now);
        assertThat(bench.status().corrections()).extracting(Correction::cause).containsExactly(Correction.Cause.CLOCK);
        assertThat(bench.status().blindIntervals())
                .extracting(BlindTime.Period::since, BlindTime.Period::until)
                .containsExactly(tuple(Bench.START.plusSeconds(60), bench.now.minusSeconds(20)));
        QueryRouter replayed = Replay.run(
                        Logs.of(bench, 0), LedgerConfig.only(Bench.START, bench.now, null, false), null, bench.now)
                .router();
        var request = new Report.Request(
                null,
                null,
                Bench.START,
                null,
                null,
                ZoneOffset.UTC,
                Report.GroupBy.APPLICATION,
                Balance.Basis.HELD,
                List.of(),
                null,
                false,
                null);
        assertThat(ReportQueries.report(replayed, request).items())
                .isEqualTo(ReportQueries.report(bench.router(), request).items());
    }

    @Test
    void shouldKeepThePastWhenTheClockIsWronglyBehindAndNameIt() {
        bench.after(600)
                .start(namespace("ns"), pod("steady", 1))
                .live(3000)
                .after(-3300)
                .beat();

        assertThat(bench.status().freshness().asOf()).isEqualTo(Bench.START.plusSeconds(3660));
        assertThat(bench.problems()).anyMatch(problem -> problem.contains("ingest's clock is behind"));
        assertThat(bench.after(3300).beat().problems()).isEmpty();
    }

    @Test
    void shouldApplyNothingTwiceWhenTheLogComesAgain() {
        bench.put(pod("run", 4)).live(20).delete(pod("run", 4)).sendRaw(null, null);
        int records = bench.published.size();

        bench.restartWith(Map.of()).goOnAt(0);
        List.copyOf(bench.log).forEach(entry -> bench.sendRaw(entry.key(), entry.value()));

        assertThat(bench.published).hasSize(records);
        assertThat(bench.put(pod("next", 2)).millicpu("held")).isEqualTo(3000);
    }

    @Test
    void shouldFollowANewIngesterOnALogThatWasCopiedToLowerOffsets() {
        bench.epoch = 5000;
        bench.goOnAt(90_000).start(namespace("ns"), pod("steady", 1), pod("gone", 2));

        bench.epoch = 2;
        bench.restartWith(Map.of()).goOnAt(3).after(600).start(namespace("ns"), pod("steady", 1), pod("new", 4));

        assertThat(bench.millicpu("held")).isEqualTo(5000);
        assertThat(bench.problems()).isEmpty();
    }

    @Test
    void shouldSayThatItsFiguresAreNotWholeAfterAnEventThatItCannotRead() {
        String event = "{\"type\":\"resized\",\"schema\":1,\"cluster\":\"c\",\"epoch\":%d}";
        bench.sendRaw("c/ns".getBytes(UTF_8), event.formatted(bench.epoch + 7).getBytes(UTF_8));
        assertThat(bench.problems()).as("a stranger's").isEmpty();

        bench.sendRaw("c/ns".getBytes(UTF_8), event.formatted(bench.epoch).getBytes(UTF_8));
        assertThat(bench.live(30).status().freshness().stale()).isTrue();
        assertThat(bench.problems()).singleElement().asString().contains("upgrade serve");
        assertThat(bench.table(Topic.HEARTBEATS).get("c/").has("unreadSince")).isTrue();

        assertThat(bench.start(namespace("ns"), pod("steady", 1)).problems()).isEmpty();
        assertThat(bench.report(Report.GroupBy.NAMESPACE, Balance.Basis.HELD).blindShare())
                .hasToString("0.333334");
    }

    @Test
    void shouldCountOnlyTheNamesThatAreInUseAgainstANamespacesLimits() {
        IntFunction<Kube> named = i -> pod("p" + i, 1)
                .set("/spec/containers", "[{name: c, resources: {requests: {example.com/r" + i + ": 1}}}]")
                .text("/spec/priorityClassName", "class" + i);
        IntStream.range(0, 200).forEach(i -> bench.put(named.apply(i)).delete(named.apply(i)));

        assertThat(bench.put(named.apply(200))
                        .namespace()
                        .at("/held/requests.example.com~1r200")
                        .asInt())
                .isOne();
        assertThat(bench.records(Topic.REJECTED)).isEmpty();
    }

    @Test
    void shouldSayWhichRulesComputedTheStore() {
        assertThat(bench.status().rules()).containsExactly(StoreHeader.RULES);

        bench.restartWith(Collections.singletonMap(StoreKeys.header().text(), null));

        assertThat(bench.beat().status().rules()).containsExactly(1, StoreHeader.RULES);
    }
}
