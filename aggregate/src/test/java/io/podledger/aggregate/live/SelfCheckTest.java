package io.podledger.aggregate.live;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindStatus;
import io.podledger.model.output.Correction;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is done to the store, the next full sync finds and repairs it. */
class SelfCheckTest {
    private static final Kube[] OBJECTS = {
        namespace("ns").label("team", "red"),
        Kube.of("v1", "ResourceQuota", "q").set("/spec/hard", "{cpu: 100}"),
        spark("job", 8).label("sparkoperator.k8s.io/scheduled-app-name", "nightly"),
        pod("a", 1).ofSpark("job"),
        pod("b", 2).label("team", "blue"),
        Kube.deployment("web", 1)
    };
    private static final Kube[] MORE = {pod("c", 4).ofSpark("job"), pod("d", 8).label("team", "green")};

    private final Bench bench = new Bench().start(OBJECTS);

    /** The entries that differ between books with two more pods and books without them. */
    static Stream<String> entries() {
        var bench = new Bench().start(OBJECTS).put(MORE);
        Map<String, Object> old = bench.storedValues();
        Map<String, Object> now = bench.live(10).delete(MORE).storedValues();
        return old.keySet().stream()
                .filter(key -> key.matches("[naoSV]/.*") && !old.get(key).equals(now.get(key)))
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("entries")
    void shouldRepairAnEntryThatComesBackFromAnOldCopy(String key) {
        Map<String, MemoryStore.Entry> old = bench.put(MORE).copyOfStore();
        bench.live(10).delete(MORE).restartWith(Map.of(key, old.get(key)));

        assertIsRepairedByASync();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n/c/ns",
                "a/c/ns/job/SparkApplication.sparkoperator.k8s.io",
                "a/c/ns/web/Deployment.apps",
                "o/c/Pod/ns/a",
                "V/c/ns/red/",
                "S/c/ns/b/Pod/pod/b."
            })
    void shouldRepairAnEntryThatIsLost(String key) {
        assertThat(bench.copyOfStore()).containsKey(key);
        bench.restartWith(Collections.singletonMap(key, null));

        assertIsRepairedByASync();
    }

    @Test
    void shouldNeverPublishTheNegativeSumThatPodsFromAnOldCopyLeave() {
        Map<String, MemoryStore.Entry> old = bench.put(
                        pod("x", 20).ofSpark("gone"), pod("y", 20).ofSpark("gone"))
                .copyOfStore();
        old.keySet().retainAll(Set.of("o/c/Pod/ns/x", "o/c/Pod/ns/y"));
        bench.delete(pod("x", 20), pod("y", 20)).restartWith(old);

        bench.live(10).report(GroupKind.POD, KindStatus.UNWATCHED);

        assertThat(bench.published)
                .noneMatch(record -> String.valueOf(record.value()).contains(":-"));
        assertThat(bench.millicpu("held")).isZero();
        assertThat(bench.status().corrections())
                .extracting(Correction::cause)
                .containsExactly(Correction.Cause.RECOUNT);
    }

    @Test
    void shouldRefuseToServeANegativeSumThatItHasInherited() {
        NamespaceEntry sound = bench.store().get(StoreKeys.namespaces("c").key("ns"));
        var negative = new NamespaceEntry(
                sound.figures().negated(),
                sound.quotaUse(),
                sound.quotas(),
                sound.team(),
                sound.usedNames(),
                sound.objects(),
                0,
                sound.stamp(),
                Amount.NONE,
                null,
                0,
                null);
        bench.restartWith(Map.of(
                "n/c/ns", new MemoryStore.Entry(Codec.encode(negative, NamespaceEntry.class), NamespaceEntry.class)));

        var usage = new UsageQueries(bench.router());
        assertThatThrownBy(() -> usage.namespace(Bench.NS)).hasMessageContaining("are negative");
        assertThat(usage.namespaces("c", Listing.byName(Paging.ALL)).freshness().stale())
                .isTrue();
        assertThat(bench.put(pod("e", 1)).millicpu("held")).isEqualTo(4000);
    }

    @Test
    void shouldFindNothingInSoundBooks() {
        bench.put(MORE).live(10).delete(MORE).start(OBJECTS).beat();

        assertThat(bench.status().corrections()).isEmpty();
    }

    private void assertIsRepairedByASync() {
        Instant repaired = bench.live(10).start(OBJECTS).beat().now;
        Bench sound = new Bench().start(OBJECTS).live(10);
        bench.live(10);

        for (Topic table : List.of(Topic.NAMESPACES, Topic.APPLICATIONS)) {
            assertThat(figures(bench, table)).isEqualTo(figures(sound, table));
        }
        for (SpanSums.By by : SpanSums.By.values()) {
            assertThat(new SpanSums(bench, repaired).committed(by)).isEqualTo(new SpanSums(sound).committed(by));
        }
        assertThat(bench.store().rows(StoreKeys.objects("c", GroupKind.POD)))
                .extracting(Row::name)
                .containsExactly("ns/a", "ns/b");
        assertThat(bench.status().corrections())
                .extracting(Correction::cause, Correction::namespace)
                .contains(tuple(Correction.Cause.RECOUNT, "ns"));
    }

    private static List<JsonNode> figures(Bench books, Topic table) {
        return books.table(table).values().stream()
                .<JsonNode>map(record -> record.<ObjectNode>deepCopy().without(List.of("changedAt", "position")))
                .toList();
    }
}
