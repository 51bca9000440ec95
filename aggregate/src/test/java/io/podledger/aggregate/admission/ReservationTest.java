package io.podledger.aggregate.admission;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.quota;
import static io.podledger.aggregate.Kube.spark;
import static io.podledger.aggregate.store.entry.Decision.Outcome.CANNOT_TELL;
import static io.podledger.aggregate.store.entry.Decision.Outcome.DONE;
import static io.podledger.aggregate.store.entry.Decision.Outcome.NOT_FOUND;
import static io.podledger.aggregate.store.entry.Decision.Outcome.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Batch;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.output.Correction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReservationTest {
    private static final Kube QUOTA = quota("requests.cpu: 10");
    private static final Kube SIX = spark("six", 5);

    private final Bench bench = new Bench().start(namespace("ns"), QUOTA);

    @Test
    void shouldGiveTheLastCoresToOneCallerAndLetItAskAgain() {
        assertThat(Stream.of(SIX, spark("other", 5), SIX, spark("four", 3), pod("more", 1))
                        .map(job -> bench.reserve(job).outcome()))
                .containsExactly(DONE, REFUSED, DONE, DONE, REFUSED);
        assertThat(bench.millicpu("committed")).isEqualTo(10_000);
        assertThat(bench.namespace().at("/quotas/0/free/requests.millicpu").asLong())
                .isZero();
        assertThat(bench.application(SIX).at("/reserved/pods").asInt()).isEqualTo(6);
    }

    @Test
    void shouldKeepWhatItHadWhenItAsksForTooMuch() {
        bench.reserve(SIX);
        assertThat(bench.reserve(spark("six", 10)).outcome()).isEqualTo(REFUSED);
        assertThat(bench.millicpu("committed")).isEqualTo(6000);
    }

    @Test
    void shouldBeTakenOverWithNoGapAndNoDoubleCount() {
        Kube job = Batch.JOB;
        bench.reserve(SIX, job);
        bench.published.clear();
        bench.put(SIX, job, pod("a", 1).under(job));
        assertThat(reserved()).containsExactly("job");
        bench.put(pod("b", 1).under(job));
        assertThat(reserved()).isEmpty();
        assertThat(bench.records(Topic.NAMESPACES))
                .isNotEmpty()
                .allMatch(record -> record.at("/committed/requests.millicpu").asLong() == 8000);
    }

    @Test
    void shouldBeCoveredByItsDescendants() {
        Kube set = Batch.JOB_SET;
        bench.put(Kube.of("v1", "LimitRange", "l")
                        .set("/spec/limits", "[{type: Container, defaultRequest: {memory: 1Gi}}]"))
                .reserve(set);
        Kube child = Batch.JOB.under(set);
        bench.put(set, child, defaulted("a").under(child));
        assertThat(bench.namespace().at("/committed/requests.memory").asLong()).isEqualTo(2L << 30);
        assertThat(bench.put(defaulted("b").under(child)).millicpu("committed")).isEqualTo(2000);
        assertThat(reserved()).isEmpty();
    }

    @Test
    void shouldEndWithItsApplication() {
        Kube web = Kube.deployment("web", 2).set("/spec/template", Batch.POD);
        bench.reserve(Batch.JOB, web);
        bench.put(Batch.JOB, web, Batch.JOB.condition("Failed")).delete(web);
        assertThat(bench.millicpu("committed")).isZero();
    }

    @Test
    void shouldLapseByTheLedgersClockWhichNoRequestMoves() {
        bench.reserve(SIX);
        bench.live(100).reserve(SIX);
        bench.decide(new Event.Release("c", bench.now.plusSeconds(9999), "ns", "late", "tester", List.of(), null));
        assertThat(bench.live(119).millicpu("committed")).isEqualTo(6000);
        assertThat(bench.live(10).millicpu("committed")).isZero();
        assertThat(bench.application(SIX)).isNull();
        assertThat(new SpanSums(bench.live(60)).committed(SpanSums.By.APPLICATION))
                .containsEntry("six", 6L * 220);
    }

    @Test
    void shouldWithdrawOnlyWhatItsOwnRequestWasGranted() {
        List<AppRef> six = List.of(AppRef.of(GroupKind.KUBEFLOW_APPLICATION, "six"));
        bench.reserve(SIX);
        assertThat(bench.decide(new Event.Release("c", bench.now, "ns", "a", "tester", six, "an-earlier-one"))
                        .outcome())
                .isEqualTo(NOT_FOUND);
        assertThat(bench.decide(new Event.Release("c", bench.now, "ns", "b", "tester", six, null))
                        .outcome())
                .isEqualTo(DONE);
        assertThat(bench.millicpu("committed")).isZero();
    }

    @Test
    void shouldHoldAPlaceInACountOfObjects() {
        bench.put(quota("count/jobs.batch: 1"));
        assertThat(Stream.of(Batch.JOB, Batch.JOB.named("second"), Batch.JOB)
                        .map(job -> bench.reserve(job).outcome()))
                .containsExactly(DONE, REFUSED, DONE);
        assertThat(bench.put(Batch.JOB)
                        .namespace()
                        .at("/quotas/0/free/count~1jobs.batch")
                        .asInt())
                .isZero();
    }

    @Test
    void shouldHoldNothingWhereItCannotTell() {
        assertThat(bench.reserve(Batch.TRAIN_JOB).outcome()).isEqualTo(CANNOT_TELL);
        assertThat(bench.after(30).reserve(SIX).outcome()).isEqualTo(CANNOT_TELL);
        assertThat(bench.report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.UNREACHABLE, null))
                        .reserve(SIX)
                        .outcome())
                .isEqualTo(CANNOT_TELL);
        assertThat(bench.millicpu("committed")).isZero();
    }

    @Test
    void shouldSurviveARequestThatNoInstanceWouldWrite() {
        KubeObject mixed = pod("p", 1).read().with(Batch.JOB.read().facts());
        assertThat(bench.decide(new Event.Reserve(
                                "c", bench.now, "ns", "odd", "stranger", 60, List.of(mixed), List.of()))
                        .outcome())
                .isEqualTo(CANNOT_TELL);
        assertThat(bench.records(Topic.REJECTED)).hasSize(1);
        assertThat(bench.reserve(SIX).outcome()).isEqualTo(DONE);
    }

    @Test
    void shouldRefuseMoreThanItsLimit() {
        bench.delete(QUOTA);
        IntStream.range(0, 1000).forEach(i -> bench.reserve(pod("p" + i, 1)));
        assertThat(bench.reserve(pod("more", 1)).answer()).contains("at most 1000 reservations");
        assertThat(bench.reserve(pod("p7", 2)).outcome()).isEqualTo(DONE);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void shouldNeverPromiseMoreThanTheQuotaAndDecideAlikeInAReplay(long seed) {
        var random = new Random(seed);
        var decisions = new ArrayList<Decision>();
        var live = new HashMap<String, Kube>();
        for (int step = 0; step < 150; step++) {
            String name = "job" + random.nextInt(8);
            Kube job =
                    live.getOrDefault(name, spark(name, 1 + random.nextInt(4)).uid("uid" + step));
            switch (random.nextInt(6)) {
                case 0 -> bench.live(random.nextInt(40));
                case 1 -> Optional.ofNullable(live.remove(name)).ifPresent(bench::delete);
                case 2 ->
                    bench.start(Stream.concat(Stream.of(namespace("ns"), QUOTA), live.values().stream())
                            .toArray(Kube[]::new));
                default -> {
                    decisions.add(bench.reserve(job));
                    if (decisions.get(decisions.size() - 1).outcome() == DONE && random.nextBoolean()) {
                        live.put(name, job);
                        bench.put(job);
                    }
                }
            }
            assertThat(bench.millicpu("committed"))
                    .isLessThanOrEqualTo(10_000)
                    .isEqualTo(bench.table(Topic.APPLICATIONS).values().stream()
                            .mapToLong(one ->
                                    one.at("/committed/requests.millicpu").asLong())
                            .sum());
        }
        assertThat(decisions).extracting(Decision::outcome).contains(DONE, REFUSED);
        assertThat(bench.status().corrections())
                .noneMatch(correction -> correction.cause() == Correction.Cause.RECOUNT);

        var replay = new Engine(new MemoryStore(), Shard.ONLY, LedgerConfig.REPLAY, Outputs.NOWHERE);
        assertThat(bench.log.stream()
                        .flatMap(entry -> replay.apply(entry.key(), entry.value(), entry.offset()).stream())
                        .filter(Event.Request.class::isInstance)
                        .map(request ->
                                replay.store().get(StoreKeys.decision(Bench.NS, ((Event.Request) request).id())))
                        .toList())
                .isEqualTo(decisions);
    }

    private static Kube defaulted(String name) {
        return pod(name, "1, memory: 1Gi");
    }

    private List<String> reserved() {
        return new ReservationQueries(bench.router())
                .reservations(Bench.NS, Paging.ALL).items().stream()
                        .map(line -> line.application().name())
                        .toList();
    }
}
