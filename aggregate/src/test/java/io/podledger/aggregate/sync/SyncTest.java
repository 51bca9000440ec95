package io.podledger.aggregate.sync;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.aggregate.store.Shard;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.KindStatus.Reason;
import io.podledger.model.event.Source;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SyncTest {
    private final Bench bench = new Bench();

    @Test
    void shouldPublishAndAnswerNothingUntilEveryKindIsListed() {
        bench.report(GroupKind.KUBEFLOW_APPLICATION, KindStatus.stale(Reason.SYNCING, null))
                .start(pod("a", 1));
        assertThat(bench.records(Topic.NAMESPACES)).isEmpty();
        assertThatThrownBy(() -> new UsageQueries(bench.router()).namespace(Bench.NS))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.cause()).isEqualTo(Failure.Cause.UNAVAILABLE));

        bench.list(GroupKind.KUBEFLOW_APPLICATION, 0, spark("job", 1))
                .report(GroupKind.KUBEFLOW_APPLICATION, KindStatus.LIVE);
        assertThat(bench.records(Topic.NAMESPACES)).hasSize(1);
        assertThat(bench.millicpu("committed")).isEqualTo(3000);
    }

    @Test
    void shouldNotWaitForAMissingOrForbiddenKind() {
        bench.kinds.put(GroupKind.KUBEFLOW_APPLICATION, KindStatus.ABSENT);
        bench.kinds.put(GroupKind.NAMESPACE, KindStatus.stale(Reason.FORBIDDEN, null));
        assertThat(bench.start(pod("a", 1)).millicpu("held")).isEqualTo(1000);
        assertThat(bench.status().freshness().stale()).isFalse();
        assertThat(bench.status().freshness().staleKinds()).containsOnlyKeys(GroupKind.NAMESPACE);
    }

    @Test
    void shouldWaitForForbiddenPodsAndSayWhy() {
        bench.kinds.put(GroupKind.POD, KindStatus.stale(Reason.FORBIDDEN, null));
        bench.start(namespace("ns"));
        assertThatThrownBy(() -> new UsageQueries(bench.router()).namespace(Bench.NS))
                .hasMessageContaining("forbidden to list and watch pods");
    }

    @Test
    void shouldInferADeletionFromAListAfterAGap() {
        bench.start(pod("a", 1), pod("b", 2)).after(5).beat();
        bench.after(3).report(GroupKind.POD, KindStatus.stale(Reason.SYNCING, Bench.START.plusSeconds(4)));
        assertThat(bench.status().freshness().stale()).isTrue();
        bench.after(2).list(GroupKind.POD, 0, pod("b", 2), pod("c", 4)).report(GroupKind.POD, KindStatus.LIVE);

        assertThat(bench.millicpu("held")).isEqualTo(6000);
        assertThat(bench.status().inferredDeletions()).isEqualTo(1);
        assertThat(bench.status().blindIntervals())
                .containsExactly(new BlindTime.Period(
                        Bench.START.plusSeconds(4), Bench.START.plusSeconds(10), new TreeSet<>(Set.of(GroupKind.POD))));
    }

    @Test
    void shouldDropAPodThatWasDeletedWhileIngestWasDown() {
        bench.start(namespace("ns"), pod("a", 2)).after(600);
        assertThat(bench.status().freshness().stale()).isTrue();
        assertThat(bench.millicpu("held")).isEqualTo(2000);
        assertThat(bench.start(namespace("ns")).millicpu("held")).isZero();
        assertThat(bench.outcomes()).containsExactly("unknown");
        assertThat(bench.status().blindIntervals())
                .extracting(BlindTime.Period::since, BlindTime.Period::until)
                .containsExactly(tuple(Bench.START, bench.now));
    }

    @Test
    void shouldTakeALongSilenceForABlindInterval() {
        bench.start(pod("a", 1)).after(20).beat();
        assertThat(bench.status().blindIntervals()).isEmpty();
        assertThat(bench.after(21).beat().status().blindIntervals()).hasSize(1);
    }

    @Test
    void shouldCloseTheFirstLifetimeOfANameThatIsReused() {
        bench.start(pod("a", 2).uid("first")).put(pod("a", 3).uid("second"));
        assertThat(bench.millicpu("held")).isEqualTo(3000);
        assertThat(bench.records(Topic.COMPLETIONS))
                .extracting(run -> run.get("uid").asText())
                .containsExactly("first");
        assertThat(bench.status().inferredDeletions()).isEqualTo(1);
        assertThat(bench.delete(pod("a", 2).uid("first")).millicpu("held")).isEqualTo(3000);
    }

    @Test
    void shouldRemoveNothingForAListThatFallsShort() {
        bench.start(pod("a", 1), pod("b", 2))
                .list(GroupKind.POD, 1, pod("a", 1), pod("a", 1))
                .beat();
        assertThat(bench.millicpu("held")).isEqualTo(3000);
        assertThat(bench.status().freshness().stale()).isTrue();
        assertThat(bench.records(Topic.REJECTED)).hasSize(1);
    }

    @Test
    void shouldRemoveNothingForAListThatBrokeOff() {
        bench.start(pod("a", 1));
        bench.send(new Event.SyncStart(Bench.CLUSTER, bench.epoch, bench.now, bench.source, GroupKind.POD, 98, null));
        bench.send(new Event.SyncEnd(Bench.CLUSTER, bench.epoch, bench.now, bench.source, GroupKind.POD, 99, 0));
        assertThat(bench.beat().millicpu("held")).isEqualTo(1000);
    }

    @Test
    void shouldChangeNothingForASnapshot() {
        bench.start(pod("a", 1), spark("job", 1)).published.clear();
        bench.after(5).list(GroupKind.POD, 0, pod("a", 1)).list(GroupKind.KUBEFLOW_APPLICATION, 0, spark("job", 1));
        assertThat(bench.published).allMatch(record -> record.key().matches("c//(watermark/.*|coverage)"));
        assertThat(bench.status().blindIntervals()).isEmpty();
    }

    @Test
    void shouldSweepInBoundedStepsAndSpareWhatArrivesMeanwhile() {
        Kube[] many = IntStream.range(0, 2 * Event.SWEEP_STEP + Event.SWEEP_STEP / 4)
                .mapToObj(i -> pod("p" + i, 1).ofSpark("job"))
                .toArray(Kube[]::new);
        bench.start(many).list(GroupKind.POD, 0);
        assertThat(bench.millicpu("held")).isEqualTo((Event.SWEEP_STEP + Event.SWEEP_STEP / 4) * 1000L);
        assertThat(bench.status().freshness().stale()).isTrue();

        bench.put(pod("z", 7)).beat();
        assertThat(bench.millicpu("held")).isEqualTo(7000);
        assertThat(bench.status().freshness().stale()).isFalse();
    }

    @Test
    void shouldSaySyncedOnlyOnceEveryTotalIsOut() {
        bench.start(IntStream.range(0, Event.SWEEP_STEP + 1)
                .mapToObj(i -> pod("p" + i, 1))
                .toArray(Kube[]::new));
        assertThat(bench.table(Topic.HEARTBEATS).get("c/").get("synced").asBoolean())
                .isFalse();
        assertThat(bench.beat().table(Topic.HEARTBEATS).get("c/").get("synced").asBoolean())
                .isTrue();
        assertThat(bench.records(Topic.APPLICATIONS)).hasSize(Event.SWEEP_STEP + 1);
    }

    @Test
    void shouldCloseWhatIsNoLongerWatchedWithoutCompletions() {
        bench.start(pod("a", 1), spark("job", 1), spark("other", 1).in("elsewhere"));
        bench.source = new Source(
                "b", Source.Origin.KUBERNETES, null, 1, List.of("ns"), "team", List.of(), List.of(), null, true);
        assertThat(bench.start(pod("a", 1), spark("job", 1)).table(Topic.NAMESPACES))
                .containsOnlyKeys("c/ns");
        assertThat(bench.report(GroupKind.KUBEFLOW_APPLICATION, KindStatus.UNWATCHED)
                        .millicpu("committed"))
                .isEqualTo(1000);
        assertThat(bench.outcomes()).isEmpty();
    }

    @Test
    void shouldKeepAStaleKindsObjects() {
        bench.start(spark("job", 1))
                .report(GroupKind.KUBEFLOW_APPLICATION, KindStatus.stale(Reason.FORBIDDEN, bench.now));
        assertThat(bench.millicpu("committed")).isEqualTo(2000);
        assertThat(bench.status().freshness().stale()).isTrue();
    }

    @Test
    void shouldNotBeOutdatedWhereAKindWasAlwaysForbidden() {
        bench.kinds.put(GroupKind.JOB, new KindStatus(KindStatus.State.STALE, Reason.FORBIDDEN, null, List.of("ns")));
        bench.start(pod("a", 1));
        bench.send(new Event.SyncStart(
                Bench.CLUSTER, bench.epoch, bench.now, bench.source, GroupKind.JOB, 99, List.of("other")));
        bench.send(new Event.SyncEnd(Bench.CLUSTER, bench.epoch, bench.now, bench.source, GroupKind.JOB, 99, 0));
        assertThat(bench.beat().status().freshness().stale()).isFalse();
        bench.report(GroupKind.JOB, KindStatus.stale(Reason.FORBIDDEN, bench.now));
        assertThat(Stream.of("ns", "other")
                        .map(namespace -> bench.router()
                                .freshness(Bench.CLUSTER, namespace)
                                .stale()))
                .containsExactly(false, true);
    }

    @Test
    void shouldBeBlindToAKindThatWasFailingWhenTheBooksOpened() {
        bench.kinds.put(GroupKind.JOB, KindStatus.stale(Reason.UNREACHABLE, null));
        bench.start(pod("a", 1)).live(60).list(GroupKind.JOB, 0).report(GroupKind.JOB, KindStatus.LIVE);
        assertThat(bench.status().blindIntervals())
                .extracting(BlindTime.Period::since, BlindTime.Period::until)
                .containsExactly(tuple(Bench.START, bench.now));
    }

    @Test
    void shouldIgnoreAFencedIngester() {
        bench.start(pod("a", 1)).start(pod("b", 2));
        bench.epoch--;
        bench.put(pod("a", 1)).list(GroupKind.POD, 0).beat();
        assertThat(bench.millicpu("held")).isEqualTo(2000);
    }

    @Test
    void shouldRefuseAnotherClusterOrAnotherPartitionCount() {
        bench.start(pod("a", 1));
        bench.source =
                new Source("b", Source.Origin.KUBERNETES, "uid-2", 1, null, "team", List.of(), List.of(), null, true);
        bench.start(pod("b", 2));
        bench.source =
                new Source("c", Source.Origin.KUBERNETES, "uid-1", 2, null, "team", List.of(), List.of(), null, true);
        assertThat(bench.start(pod("b", 2)).millicpu("held")).isEqualTo(1000);
        assertThat(bench.records(Topic.REJECTED))
                .extracting(rejection -> rejection.get("field").asText())
                .containsOnly("source.clusterUid", "source.partitions");
    }

    @Test
    void shouldRejectAKeyOnTheWrongPartition() {
        var misplaced = new Bench(new Shard(0, 1, key -> key.endsWith("/ns") ? 0 : 1))
                .start(pod("a", 1))
                .put(pod("b", 2).in("other"));
        assertThat(misplaced.table(Topic.NAMESPACES)).containsOnlyKeys("c/ns");
        assertThat(misplaced.records(Topic.REJECTED)).singleElement().asString().contains("belongs on partition 1");
    }
}
