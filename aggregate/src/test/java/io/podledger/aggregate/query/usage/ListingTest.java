package io.podledger.aggregate.query.usage;

import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.model.event.Event;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingTest {
    private final Bench bench = new Bench()
            .start(
                    pod("a", 8).in("big"),
                    quota("big", 100),
                    pod("a", 3).in("over"),
                    quota("over", 2),
                    pod("a", 5).in("free"),
                    Kube.namespace("idle"),
                    quota("idle", 0),
                    pod("a", 1).in("big-half"),
                    quota("big-half", 2))
            .live(20);

    @ParameterizedTest
    @CsvSource({
        "'', NAME, big big-half free idle over",
        "'', PRESSURE, over big-half big idle free",
        "'', CPU, big free over big-half idle",
        "big, PRESSURE, big-half big",
        "e, NAME, free idle over"
    })
    void shouldPageThroughNamespacesInOrder(String search, Listing.Order order, String expected) {
        var names = new ArrayList<String>();
        for (String token = ""; token != null; ) {
            var page = new UsageQueries(bench.router())
                    .namespaces(Bench.CLUSTER, new Listing(search, order, Paging.parse("2", token)));
            page.items().forEach(item -> names.add(item.value().namespace()));
            token = page.next();
        }
        assertThat(String.join(" ", names)).isEqualTo(expected);
    }

    @Test
    void shouldListTheOwnPodsOfAnApplication() {
        bench.put(
                pod("a", 1).ofSpark("job"),
                pod("b", 1),
                pod("c", 1).ofSpark("job"),
                pod("d", 1).ofSpark("job2"),
                pod("e", 1).ofSpark("job"));
        var pods = new PodQueries(bench.router());

        var first = pods.podsOf(Bench.NS, "SparkApplication", "job", Paging.parse("2", null));
        var rest = pods.podsOf(Bench.NS, "SparkApplication", "job", Paging.parse("2", first.next()));
        assertThat(Stream.concat(first.items().stream(), rest.items().stream()))
                .extracting(pod -> pod.pod().value().name())
                .containsExactly("a", "c", "e");
        assertThatThrownBy(() -> pods.podsOf(Bench.NS, "Job", "job", Paging.ALL))
                .hasMessageContaining("there is no application Job/job");
    }

    @Test
    void shouldFindANewClusterAtOnceWhenItIsNamed() {
        QueryRouter router = bench.router();
        assertThat(router.cluster(null)).isEqualTo(Bench.CLUSTER);

        bench.send(new Event.Heartbeat("other", 0, bench.now, bench.source, bench.kinds, null));
        assertThat(router.cluster("other")).isEqualTo("other");
        assertThatThrownBy(() -> router.cluster(null)).hasMessageContaining("name a cluster");
    }

    private static Kube quota(String namespace, int cores) {
        return Kube.of("v1", "ResourceQuota", "q").in(namespace).set("/spec/hard", "{cpu: " + cores + "}");
    }
}
