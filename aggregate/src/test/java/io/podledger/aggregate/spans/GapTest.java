package io.podledger.aggregate.spans;

import static io.podledger.aggregate.Bench.START;
import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is booked for the time in which ingest was away. */
class GapTest {
    private static final Kube JOB = Kube.of("batch/v1", "Job", "job").created(0);
    private static final Kube WORKER =
            pod("worker", 64).ownedBy("batch/v1", "Job", "job").created(0);
    private static final Kube DONE = JOB.set(
                    "/status/conditions",
                    "[{type: Complete, status: 'True', lastTransitionTime: '" + START.plusSeconds(21) + "'}]")
            .text("/status/completionTime", START.plusSeconds(21));

    private final Bench bench = new Bench().start(namespace("ns"));

    static Stream<List<Kube>> whatIsLeftOfTheWorker() {
        return Stream.of(List.of(WORKER.ended(21)), List.of(WORKER.phase("Succeeded")), List.of());
    }

    @ParameterizedTest
    @MethodSource("whatIsLeftOfTheWorker")
    void shouldBillAJobUntilItSaysThatItFinishedAndAPodFromItsCreation(List<Kube> worker) {
        bench.put(JOB, WORKER).live(16).after(140);

        bench.start(Stream.concat(
                        worker.stream(),
                        Stream.of(namespace("ns"), DONE, pod("other", 1).created(21)))
                .toArray(Kube[]::new));

        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("job", 64 * 21L, "other", 135L));
        JsonNode run = bench.records(Topic.COMPLETIONS).get(0);
        assertThat(run.at("/resourceSeconds/requests.millicpu").asText()).isEqualTo("1344000");
        assertThat(run.get("meteredUntil")).isEqualTo(run.get("finishedAt"));
        assertThat(run.get("blindShare").asText()).isEqualTo("0.238096");
    }

    @ParameterizedTest
    @CsvSource({"true,30000", "false,70000"})
    void shouldKeepAPodsSuccessorOutOfItsRun(boolean dated, String millicoreSeconds) {
        Kube successor = pod("p", 2).uid("second");
        bench.put(pod("p", 1).uid("first"))
                .live(10)
                .after(60)
                .start(namespace("ns"), dated ? successor.created(30) : successor);

        JsonNode first = bench.records(Topic.COMPLETIONS).get(0);
        assertThat(first.at("/peak/requests.millicpu").asInt()).isEqualTo(1000);
        assertThat(first.at("/resourceSeconds/requests.millicpu").asText()).isEqualTo(millicoreSeconds);

        JsonNode second = bench.live(40)
                .put(successor.ended(110))
                .records(Topic.COMPLETIONS)
                .get(1);
        assertThat(second.at("/resourceSeconds/requests.millicpu").asText()).isEqualTo(dated ? "160000" : "80000");
    }

    @Test
    void shouldBookTheBacklogOfAWatchThatResumesAndNothingThatIsNews() {
        bench.after(100)
                .beat()
                .put(pod("late", 1).created(40))
                .live(60)
                .put(pod("old", 1).created(40))
                .live(10);

        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("late", 130L, "old", 10L));
    }

    @Test
    void shouldBookTheBacklogOfANamespaceWhoseWatchResumesBeforeTheOthers() {
        Kube brief = pod("brief", 1).created(15);
        var onlyOther = new KindStatus(
                KindStatus.State.STALE, KindStatus.Reason.UNREACHABLE, START.plusSeconds(10), List.of("other"));
        bench.live(10)
                .report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                .live(30);

        bench.report(GroupKind.POD, onlyOther)
                .put(brief)
                .live(25)
                .put(pod("news", 1).created(15));
        bench.report(GroupKind.POD, KindStatus.LIVE).put(brief.ended(28)).live(5);

        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("brief", 13L, "news", 55L));
    }

    @ParameterizedTest
    @CsvSource({"true, 6, false", "true, 8, true", "false, 8, false"})
    void shouldHoldThePastOpenForOneNamespacesWatchOnlyForAWeek(boolean ofOneNamespace, int days, boolean isFinal) {
        Instant failed = bench.live(10).now;
        bench.report(
                GroupKind.POD,
                new KindStatus(
                        KindStatus.State.STALE,
                        KindStatus.Reason.UNREACHABLE,
                        failed,
                        ofOneNamespace ? List.of("other") : null));

        bench.after(Duration.ofDays(days).toSeconds()).beat().live(600);

        assertThat(bench.store()
                        .get(StoreKeys.progress(Bench.CLUSTER))
                        .finalUntil()
                        .isAfter(failed))
                .isEqualTo(isFinal);
    }

    @Test
    void shouldTakeNothingOffFromBeforeAPodWasLastSeenRunning() {
        Kube late = pod("late", 1).created(11);
        // Another namespace's watch has been failing for longer, and the kind has one blind interval.
        KindStatus since10 = KindStatus.stale(KindStatus.Reason.UNREACHABLE, START.plusSeconds(10));
        bench.live(15).put(late).report(GroupKind.POD, since10).live(30);

        bench.put(late.ended(12));

        assertThat(bench.records(Topic.COMPLETIONS))
                .map(GapTest::millicoreSeconds)
                .containsExactly("0");
        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEmpty();
    }

    @Test
    void shouldBookWhatALaggingWatchBringsWhenItHappened() {
        Kube late = pod("late", 1).created(10);

        bench.live(25).put(late).live(30).put(late.ended(40)).live(5);

        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("late", 30L));
        assertThat(bench.records(Topic.COMPLETIONS))
                .map(GapTest::millicoreSeconds)
                .containsExactly("30000");
        assertThat(bench.status().blindIntervals()).isEmpty();
    }

    @Test
    void shouldBookAPodUntilItsSidecarHasStopped() {
        Kube done = WORKER.ended(10)
                .set(
                        "/status/initContainerStatuses",
                        "[{name: log, state: {terminated: {finishedAt: '" + START.plusSeconds(39) + "'}}}]");

        bench.put(JOB, WORKER).live(40).put(done).live(5);

        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("job", 64 * 40L));
    }

    @Test
    void shouldMarkAJobWhosePodsWentDuringTheFirstSync() {
        Bench own = new Bench()
                .start(JOB.set("/status", "{active: 1, startTime: '" + START + "'}"))
                .live(5);

        own.put(JOB.set("/status/conditions", "[{type: Failed, status: 'True'}]"));

        assertThat(own.records(Topic.COMPLETIONS))
                .map(run -> run.get("blindShare").asInt())
                .containsExactly(1);
    }

    @Test
    void shouldNotEndAPodThatIsFoundGoneBeforeTheGapInWhichItWent() {
        bench.put(JOB, WORKER)
                .live(10)
                .report(GroupKind.JOB, KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                .live(90)
                .after(60);
        bench.kinds.put(GroupKind.JOB, KindStatus.LIVE);

        bench.start(namespace("ns"), DONE).beat();

        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION).get("job")).isBetween(64 * 100L, 64 * 160L);
    }

    @Test
    void shouldBookToTheTeamThatTheNamespaceHadAtTheTime() {
        bench.put(namespace("ns").label("team", "red"), JOB, WORKER)
                .live(16)
                .after(140)
                .start(namespace("ns").label("team", "blue"), DONE);

        assertThat(bench.coreSeconds(SpanSums.By.TEAM)).isEqualTo(Map.of("red", 64 * 21L));
    }

    @Test
    void shouldBookNothingBeforeANamespaceWasWatched() {
        bench.source = new Source(
                "b", Source.Origin.KUBERNETES, null, 1, List.of("other"), "team", List.of(), List.of(), null, true);
        bench.start().live(10).after(60);
        bench.source =
                new Source("c", Source.Origin.KUBERNETES, null, 1, null, "team", List.of(), List.of(), null, true);

        bench.start(pod("p", 1).created(0)).live(5);

        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("p", 5L));
    }

    @Test
    void shouldBookAPodFromItsOwnCreationWhateverItsNamesakeDid() {
        bench.put(pod("p", 1).uid("first")).after(10).now = START.plusMillis(10_400);
        bench.delete(pod("p", 1).uid("first"))
                .report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.UNREACHABLE, START));

        Kube second = pod("p", 2).uid("second").created(10);
        bench.live(10).put(second, second.phase("Succeeded"));

        JsonNode run = bench.records(Topic.COMPLETIONS).get(1);
        assertThat(run.at("/resourceSeconds/requests.millicpu").asText()).isEqualTo("20800");
        assertThat(run.at("/peak/pods").asInt()).isOne();
    }

    @Test
    void shouldMeterAPodThatCameAndWentBeforeItsNamesakeWasSeenToGo() {
        Kube first = pod("p", 1).uid("first");
        Kube second = pod("p", 2).uid("second").created(12);
        bench.put(first)
                .live(10)
                .report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                .live(30);

        bench.delete(first).put(second, second.ended(15));

        assertThat(bench.records(Topic.COMPLETIONS))
                .map(GapTest::millicoreSeconds)
                .containsExactly("40000", "6000");
        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("p", 46L));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void shouldCountNoSecondOfAPodAgainInTheRunsOfItsNamesakes(boolean withinTheGap) {
        Kube first = pod("p", 1).uid("first");
        Kube second = pod("p", 2).uid("second").created(12);
        Kube third = pod("p", 4).uid("third").created(40);
        bench.put(first).live(10);
        if (withinTheGap) {
            bench.report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                    .live(30);
        } else {
            bench.after(30).beat().put(first.phase("Succeeded"));
        }

        bench.delete(first).put(second, second.ended(15)).delete(second);
        bench.put(third).live(10).put(third.ended(50));

        assertThat(bench.records(Topic.COMPLETIONS))
                .map(GapTest::millicoreSeconds)
                .containsExactly("40000", "6000", "40000");
        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("p", 86L));
    }

    @Test
    void shouldCountNoSecondAgainOfARunBetweenTwoGapsThatMeet() {
        Kube first = pod("p", 1).uid("first");
        Kube second = pod("p", 2).uid("second").created(62);
        Kube third = pod("p", 4).uid("third").created(70);
        bench.put(first).live(10).after(30).beat().live(15).delete(first);
        bench.live(7).put(second).live(5).delete(second);
        bench.report(GroupKind.JOB, KindStatus.stale(KindStatus.Reason.SILENT, START.plusSeconds(50)))
                .report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                .live(13);

        bench.put(third, third.ended(75));

        assertThat(bench.records(Topic.COMPLETIONS))
                .map(GapTest::millicoreSeconds)
                .containsExactly("55000", "10000", "20000");
    }

    @Test
    void shouldMeterAPodThatIsFirstSeenEndedAndIsDatedOnlyByItsDeletion() {
        Kube gone = pod("p", 2)
                .created(12)
                .phase("Failed")
                .text("/metadata/deletionTimestamp", START.plusSeconds(17))
                .set("/metadata/deletionGracePeriodSeconds", 0);
        bench.live(10).after(30).beat().put(gone).delete(gone);

        assertThat(bench.records(Topic.COMPLETIONS))
                .map(GapTest::millicoreSeconds)
                .containsExactly("10000");
        assertThat(bench.coreSeconds(SpanSums.By.APPLICATION)).isEqualTo(Map.of("p", 10L));
    }

    @Test
    void shouldCountNoSecondOfAJobAgainInTheRunOfItsNamesake() {
        Kube second = DONE.uid("second").created(12);
        Kube itsWorker = pod("next", 2).ownedBy("batch/v1", "Job", "job").created(12);
        bench.put(JOB, WORKER).live(10).after(30).beat();

        bench.delete(WORKER).delete(JOB).put(itsWorker.ended(21), second).live(10);

        assertThat(bench.records(Topic.COMPLETIONS))
                .map(run -> millicoreSeconds(run) + " " + run.get("blindShare"))
                .containsExactly("2560000 0.75", "18000 1");
    }

    @Test
    void shouldMeterARunFromItsOwnStartAndNotFromItsNamesakesEnd() {
        Kube first = pod("p", 1).uid("first");
        Kube second = pod("p", 2).uid("second").created(25);
        bench.put(first)
                .live(10)
                .report(GroupKind.POD, KindStatus.stale(KindStatus.Reason.UNREACHABLE, bench.now))
                .live(30);

        bench.put(first.ended(15)).delete(first).put(second.ended(30));

        JsonNode run = bench.records(Topic.COMPLETIONS).get(1);
        assertThat(run.get("meteredSince").asText()).isEqualTo("2026-03-01T00:00:25Z");
        assertThat(run.at("/resourceSeconds/requests.millicpu").asText()).isEqualTo("10000");
    }

    @Test
    void shouldEndAPodsRunWhenItStoppedHoldingAndMarkASuccessorThatBeganInTheGap() {
        Kube first = pod("p", 1).uid("first").created(12);
        Kube second = pod("p", 2).uid("second").created(25);
        Kube deleted = first.text("/metadata/deletionTimestamp", START.plusSeconds(20))
                .set("/metadata/deletionGracePeriodSeconds", 0);
        bench.live(10)
                .after(30)
                .beat()
                .put(first, deleted)
                .after(1)
                .delete(first)
                .put(second, second.phase("Succeeded"));

        assertThat(bench.records(Topic.COMPLETIONS))
                .map(run -> run.at("/resourceSeconds/pods").asText() + " " + run.get("blindShare"))
                .containsExactly("8 1", "16 0.9375");
    }

    private static String millicoreSeconds(JsonNode run) {
        return run.has("resourceSeconds")
                ? run.at("/resourceSeconds/requests.millicpu").asText("0")
                : "unknown";
    }
}
