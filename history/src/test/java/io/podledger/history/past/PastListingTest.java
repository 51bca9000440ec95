package io.podledger.history.past;

import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.history.Pasts;
import org.junit.jupiter.api.Test;

class PastListingTest {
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

    @Test
    void shouldSortThePastAsThePresent() {
        var past = new PastQueries(Pasts.of(bench), Bench.START.plusSeconds(1));

        assertThat(past.namespaces(Bench.CLUSTER, new Listing("r", Listing.Order.CPU, Paging.ALL))
                        .page()
                        .items())
                .extracting(PastQueries.PastNamespace::namespace)
                .containsExactly("free", "over");
        var byPressure = new Listing("", Listing.Order.PRESSURE, new Paging(3, null));
        assertThat(past.namespaces(Bench.CLUSTER, byPressure).page().items())
                .extracting(PastQueries.PastNamespace::namespace)
                .isEqualTo(new UsageQueries(bench.router())
                        .namespaces(Bench.CLUSTER, byPressure).items().stream()
                                .map(item -> item.value().namespace())
                                .toList());
    }

    @Test
    void shouldSayThatAnEmptyPastWasBlind() {
        var idle = new Bench().start().after(60).beat();

        var answer = new PastQueries(Pasts.of(idle), Bench.START.plusSeconds(30))
                .namespaces(Bench.CLUSTER, Listing.byName(Paging.ALL));
        assertThat(answer.page().items()).isEmpty();
        assertThat(answer.blind()).isTrue();
    }

    private static Kube quota(String namespace, int cores) {
        return Kube.of("v1", "ResourceQuota", "q").in(namespace).set("/spec/hard", "{cpu: " + cores + "}");
    }
}
