package io.podledger.audit.replay;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.Logs;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.output.Correction;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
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
        assertThat(Pasts.report(bench, Report.GroupBy.APPLICATION, Basis.HELD).items().stream()
                        .collect(Collectors.toMap(
                                row -> row.owner().name(),
                                row -> Long.parseLong(row.consumption()
                                                .resourceSeconds()
                                                .get(Amount.CPU))
                                        / 1000)))
                .isEqualTo(truth);
        assertThat(bench.status().freshness().asOf()).isEqualTo(bench.now);
        assertThat(bench.status().corrections()).extracting(Correction::cause).containsExactly(Correction.Cause.CLOCK);
        assertThat(bench.status().blindIntervals())
                .extracting(BlindTime.Period::since, BlindTime.Period::until)
                .containsExactly(tuple(Bench.START.plusSeconds(60), bench.now.minusSeconds(20)));
        Replay.Result replayed = Pasts.closedLater(Replay.run(Logs.of(bench, 0), LedgerConfig.REPLAY, null, bench.now));
        var request = new Report.Request(
                null,
                null,
                Bench.START,
                null,
                null,
                ZoneOffset.UTC,
                Report.GroupBy.APPLICATION,
                Basis.HELD,
                List.of(),
                null,
                false,
                null,
                null,
                false,
                List.of(),
                Map.of(),
                null);
        assertThat(ReportQueries.report(Pasts.of(replayed.router(), replayed), request)
                        .items())
                .isEqualTo(ReportQueries.report(Pasts.of(bench), request).items());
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
        assertThat(Pasts.report(bench, Report.GroupBy.NAMESPACE, Basis.HELD).blindShare())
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

        StoreHeader header = bench.store().get(StoreKeys.header());
        var earlier = new StoreHeader(header.schema(), List.of(1), header.applied(), header.shift(), header.latest());
        bench.restartWith(Map.of(
                StoreKeys.header().text(),
                new MemoryStore.Entry(Codec.encode(earlier, StoreHeader.class), StoreHeader.class)));

        assertThat(bench.beat().status().rules()).containsExactly(1, StoreHeader.RULES);
    }
}
