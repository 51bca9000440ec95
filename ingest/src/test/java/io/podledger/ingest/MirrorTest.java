package io.podledger.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Problem;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.KindStatus.Reason;
import io.podledger.model.event.Source;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.NodeClasses;
import io.podledger.model.facts.PodFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MirrorTest {
    private Instant now = Instant.parse("2026-03-01T00:00:00Z");
    private final Mirror mirror = new Mirror(() -> now, 10, NodeClasses.USUAL_LABELS);
    private final Scope pods = mirror.watched(GroupKind.POD, null);

    @Test
    void shouldSendAListAsOneSnapshotBetweenHeartbeats() {
        mirror.resume();
        list(pods, pod("ns", "a", "v1"), pod("ns", "b", "v1"));
        assertThat(drained()).containsExactly("beat SYNCING", "snapshot [a, b]", "beat LIVE");
    }

    @Test
    void shouldPublishALongFirstListWhileItComesIn() throws InterruptedException {
        mirror.resume();
        pods.beginList();
        IntStream.range(0, Scope.LEAST_IN_PARTS).forEach(i -> pods.put(pod("ns", "p" + i, "v1")));
        var events = new ArrayList<Event>();
        EventWriter writer = writerTo(events);

        mirror.take(Duration.ZERO).forEach(writer::write);
        assertThat(events).filteredOn(Event.Seen.class::isInstance).hasSize(Scope.LEAST_IN_PARTS);

        pods.put(pod("ns", "last", "v1"));
        pods.endList();
        mirror.drain().forEach(writer::write);
        assertThat(events).filteredOn(Event.SyncStart.class::isInstance).hasSize(1);
        assertThat(events).filteredOn(Event.Seen.class::isInstance).hasSize(Scope.LEAST_IN_PARTS + 1);
        assertThat(events)
                .filteredOn(Event.SyncEnd.class::isInstance)
                .extracting(end -> ((Event.SyncEnd) end).count())
                .containsExactly(Scope.LEAST_IN_PARTS + 1L);
    }

    @Test
    void shouldSendAListWholeIfItsPartsWereOfAnotherTermOrAnotherList() throws InterruptedException {
        for (Runnable breakOff : List.<Runnable>of(mirror::resume, pods::beginList)) {
            mirror.resume();
            pods.listings = 0;
            pods.beginList();
            IntStream.range(0, Scope.LEAST_IN_PARTS).forEach(i -> pods.put(pod("ns", "p" + i, "v1")));
            mirror.take(Duration.ZERO);

            breakOff.run();
            pods.put(pod("ns", "last", "v1"));
            pods.endList();

            var events = new ArrayList<Event>();
            mirror.drain().forEach(writerTo(events)::write);
            assertThat(events).filteredOn(Event.SyncStart.class::isInstance).hasSize(1);
            assertThat(events).filteredOn(Event.Seen.class::isInstance).hasSameSizeAs(mirror.all(GroupKind.POD));
        }
    }

    private static EventWriter writerTo(List<Event> events) {
        var source = new Source("i", Source.Origin.KUBERNETES, null, 1, null, "team", List.of(), List.of(), null, true);
        return new EventWriter("c", 0, source, key -> 0, (partition, event) -> events.add(event));
    }

    @Test
    void shouldNotPublishAnUpdateThatChangesNoFact() {
        listed(pod("ns", "a", "v1"));
        pods.put(pod("ns", "a", "v1"));
        pods.put(pod("ns", "a", "v2"));
        pods.put(pod("ns", "b", "v1"));
        assertThat(drained()).containsExactly("UPDATE a", "ADD b");
    }

    @Test
    void shouldPublishAnObjectsFinalStateBeforeItsDeletion() {
        listed(pod("ns", "a", "v1"));
        pods.remove(pod("ns", "a", "v2"));
        assertThat(drained()).containsExactly("UPDATE a", "removed a");
    }

    @Test
    void shouldHoldOtherKindsWhilePodsRelistAndStillTellHowTheirObjectsEnded() {
        Scope jobs = mirror.watched(GroupKind.JOB, null);
        listed();
        pods.fail(Reason.UNREACHABLE);
        pods.beginList();
        list(jobs, pod("ns", "ended", "v1"));
        jobs.remove(pod("ns", "ended", "v1"));
        assertThat(drained())
                .filteredOn(notice -> !notice.startsWith("beat"))
                .containsExactly("ADD ended", "removed ended");
    }

    @Test
    void shouldDropABacklogThatOverflowsAndMakeUpForIt() {
        listed(pod("ns", "a", "v1"));
        IntStream.range(0, 50).forEach(i -> pods.put(pod("ns", "b", "v" + i)));
        pods.remove(pod("ns", "a", "v1"));
        assertThatThrownBy(mirror::drain).isInstanceOf(Mirror.Overflow.class);
        mirror.resume();
        assertThat(drained()).containsExactly("beat SYNCING", "snapshot [b]", "beat LIVE");
    }

    @Test
    void shouldTurnStaleWhenAWatchIsNotConfirmed() throws InterruptedException {
        listed();
        now = now.plusSeconds(20);
        assertThat(taken()).containsExactly("beat LIVE");
        now = now.plusSeconds(1);
        assertThat(taken()).containsExactly("beat SILENT");
        pods.confirm(now);
        assertThat(drained()).containsExactly("beat LIVE");
    }

    @Test
    void shouldNotSnapshotACacheThatMayBeOutdated() {
        listed(pod("ns", "a", "v1"));
        pods.fail(Reason.UNREACHABLE);
        mirror.resume();
        assertThat(drained()).containsExactly("beat UNREACHABLE");
        pods.confirm(now);
        assertThat(drained()).containsExactly("snapshot [a]", "beat LIVE");
    }

    @Test
    void shouldTellOfWatchesThatFailTogetherOnceAndOfEachFailureBeforeItsEnd() throws InterruptedException {
        Scope jobs = mirror.watched(GroupKind.JOB, null);
        list(jobs);
        listed();

        jobs.fail(Reason.UNREACHABLE);
        now = now.plusMillis(1500);
        assertThat(taken()).isEmpty();
        pods.fail(Reason.UNREACHABLE, now.minusSeconds(60));
        now = now.plusSeconds(3);
        assertThat(taken()).containsExactly("beat UNREACHABLE");

        jobs.confirm(now);
        pods.confirm(now);
        now = now.plusSeconds(3);
        assertThat(taken()).containsExactly("beat LIVE");

        pods.fail(Reason.UNREACHABLE);
        pods.put(pod("ns", "late", "v1"));
        assertThat(drained()).containsExactly("beat UNREACHABLE", "ADD late");

        list(pods);
        assertThat(drained()).containsExactly("beat SYNCING", "snapshot []", "beat LIVE");
    }

    @Test
    void shouldAgreeWithAListOnlyWhereTheWatchExplainsEveryDifference() {
        listed(pod("ns", "same", "v1"), pod("ns", "changed", "v1"), pod("ns", "gone", "v1"));
        Scope.Comparison comparison = pods.compare();
        Stream.of(pod("ns", "same", "v1"), pod("ns", "changed", "v2"), pod("ns", "new", "v1"))
                .forEach(comparison::offer);

        for (Runnable news : List.<Runnable>of(
                () -> pods.put(pod("ns", "changed", "v3")),
                () -> pods.remove(pod("ns", "gone", "v1")),
                () -> pods.put(pod("ns", "new", "v1")))) {
            assertThat(comparison.agrees()).isFalse();
            news.run();
        }
        assertThat(comparison.agrees()).isTrue();
    }

    @Test
    void shouldSnapshotDailyWithoutTurningStale() {
        listed(pod("ns", "a", "v1"));
        now = now.plus(Duration.ofHours(25));
        pods.confirm(now);
        assertThat(drained()).containsExactly("snapshot [a]", "beat LIVE");
    }

    @Test
    void shouldCoverOnlyTheNamespacesThatItMayRead() {
        Scope allowed = mirror.watched(GroupKind.KUBEFLOW_APPLICATION, "one");
        Scope forbidden = mirror.watched(GroupKind.KUBEFLOW_APPLICATION, "two");
        listed();
        list(allowed);
        forbidden.fail(Reason.FORBIDDEN);
        List<MirrorChange> notices = mirror.drain();
        assertThat(notices)
                .filteredOn(MirrorChange.Snapshot.class::isInstance)
                .extracting("namespaces")
                .containsExactly(List.of("one"));
        assertThat(((MirrorChange.Beat) notices.get(notices.size() - 1)).kinds().get(GroupKind.KUBEFLOW_APPLICATION))
                .isEqualTo(new KindStatus(KindStatus.State.STALE, Reason.FORBIDDEN, null, List.of("two")));
    }

    @Test
    void shouldBracketAListOnEveryPartitionWithItsOwnCount() {
        var sent = new ArrayList<String>();
        var writer = new EventWriter(
                "c",
                7,
                new Source("a", Source.Origin.FILES, null, 3, null, "team", List.of(), List.of(), null, true),
                key -> key.endsWith("/one") ? 1 : 2,
                (partition, event) -> sent.add(
                        partition + " " + (event instanceof Event.SyncEnd end ? "count " + end.count() : event.key())));
        writer.write(new MirrorChange.Snapshot(
                now, GroupKind.POD, null, List.of(pod("one", "a", "v"), pod("two", "b", "v"), pod("one", "c", "v"))));
        assertThat(sent)
                .containsExactly(
                        "0 c/", "1 c/", "2 c/", "1 c/one", "2 c/two", "1 c/one", "0 count 0", "1 count 2", "2 count 1");
    }

    private void listed(KubeObject... objects) {
        mirror.resume();
        list(pods, objects);
        mirror.drain();
    }

    private static void list(Scope scope, KubeObject... objects) {
        scope.beginList();
        Arrays.stream(objects).forEach(scope::put);
        scope.endList();
    }

    private List<String> taken() throws InterruptedException {
        return mirror.take(Duration.ZERO).stream().map(MirrorTest::describe).toList();
    }

    private List<String> drained() {
        return mirror.drain().stream().map(MirrorTest::describe).toList();
    }

    private static String describe(MirrorChange change) {
        if (change instanceof MirrorChange.Beat beat) {
            KindStatus status = beat.kinds().get(GroupKind.POD);
            return "beat " + (status.isStale() ? status.reason() : status.state());
        } else if (change instanceof MirrorChange.Snapshot snapshot) {
            return "snapshot "
                    + snapshot.objects().stream()
                            .map(object -> object.meta().name())
                            .toList();
        } else if (change instanceof MirrorChange.Changed changed) {
            return changed.action() + " " + changed.object().meta().name();
        }
        return "removed " + ((MirrorChange.Removed) change).object().meta().name();
    }

    private static KubeObject pod(String namespace, String name, String version) {
        return new KubeObject(GroupKind.POD, Meta.bare(namespace, name, name), null, new Problem("version", version));
    }

    @Test
    void shouldGiveAPodItsNodesClassInWhateverOrderTheyCome() {
        Scope nodes = mirror.watched(ClusterFamily.NODE, null);
        String node =
                "{'apiVersion':'v1','kind':'Node','metadata':{'name':'n','labels':{'a':'b','karpenter.sh/capacity-type':'%s'}}}";
        listed(
                read(
                        "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'p'},'spec':{'nodeName':'n','containers':[{'name':'c'}]}}"));
        list(nodes);
        mirror.drain();

        nodes.put(read(node.replace("%s", "spot")));
        nodes.put(read(node.replace("%s", "on-demand")));

        assertThat(mirror.drain())
                .filteredOn(change -> change instanceof MirrorChange.Changed changed
                        && changed.object().facts() instanceof PodFacts)
                .map(change ->
                        ((PodFacts) ((MirrorChange.Changed) change).object().facts()).nodeClass())
                .containsExactly("karpenter.sh/capacity-type=spot", "karpenter.sh/capacity-type=on-demand");
    }

    @Test
    void shouldHoldTheListOfPodsUntilItHasTheirNodes() {
        Scope nodes = mirror.watched(ClusterFamily.NODE, null);
        listed(
                read(
                        "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'p'},'spec':{'nodeName':'n','containers':[{'name':'c'}]}}"));

        list(nodes, read("{'apiVersion':'v1','kind':'Node','metadata':{'name':'n'}}"));

        assertThat(drained()).containsExactly("snapshot [p]", "snapshot [n]", "beat LIVE");
        assertThat(((PodFacts) pods.find("default", "p").facts()).nodeClass()).isEqualTo("plain");
    }

    private static KubeObject read(String manifest) {
        JsonNode json = Json.read(manifest.replace('\'', '"').getBytes(UTF_8), JsonNode.class);
        return Kinds.find(json).orElseThrow().read(json, "default");
    }

    @Test
    void shouldStateHowTheKindsStandOnlyWhenThatIsNews() {
        var sent = new ArrayList<String>();
        var writer = new EventWriter(
                "c",
                7,
                new Source("a", Source.Origin.FILES, null, 1, null, "team", List.of(), List.of(), null, true),
                key -> 0,
                (partition, event) -> sent.add(event.getClass().getSimpleName()));
        Map<GroupKind, KindStatus> live = Map.of(GroupKind.POD, KindStatus.LIVE);

        Stream.of(
                        new MirrorChange.Beat(now, live, 0L),
                        new MirrorChange.Beat(now.plusSeconds(5), live, 1L),
                        new MirrorChange.Beat(now.plusSeconds(10), live, 9L),
                        new MirrorChange.Snapshot(now.plusSeconds(10), GroupKind.POD, null, List.of()),
                        new MirrorChange.Beat(now.plusSeconds(10), live, 9L),
                        new MirrorChange.Beat(now.plusSeconds(15), Map.of(), 9L),
                        new MirrorChange.Beat(now.plusSeconds(3615), Map.of(), 9L))
                .forEach(writer::write);

        assertThat(sent)
                .containsExactly(
                        "Heartbeat",
                        "Tick",
                        "Heartbeat",
                        "SyncStart",
                        "SyncEnd",
                        "Heartbeat",
                        "Heartbeat",
                        "Heartbeat");
    }
}
