package io.podledger.aggregate.live;

import static io.podledger.aggregate.Kube.claim;
import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.quota;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Batch;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.SpanSums;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.query.usage.Gauges;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.KindStatus;
import io.podledger.model.span.Span;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Claims, counts of objects, and who is refused. */
class WholeQuotaTest {
    private static final String GOLD = "gold.storageclass.storage.k8s.io/requests.storage";
    private static final GroupKind CLAIMS = GroupKind.parse("PersistentVolumeClaim");

    private final Bench bench = new Bench();

    @Test
    void shouldKeepClaimsInTotalsQuotasAndReports() {
        Kube data = claim("data", "10");
        bench.start(
                namespace("ns"),
                quota("requests.storage: 100, services: 3, count/jobs.batch: 5")
                        .set("/status/used", "{requests.storage: 15, services: 1, count/jobs.batch: 1}"));
        bench.put(data, Batch.JOB)
                .live(10)
                .put(data.set("/status", "{phase: Bound, allocatedResources: {storage: 30}}"))
                .live(10)
                .delete(data)
                .live(60);
        assertThat(new SpanSums(bench).spans())
                .filteredOn(span -> span.type() == Span.Type.CLAIM)
                .map(span -> span.amount().get(GOLD) + " " + span.amount().get("persistentvolumeclaims") + " "
                        + Duration.between(span.since(), span.until()).toSeconds() + " " + (span.placedAt() != null))
                .containsExactly("10 1 10 false", "30 1 10 true");
        JsonNode quota = bench.put(data).namespace().at("/quotas/0");
        assertThat(quota.get("held")).hasToString("{\"count/jobs.batch\":1,\"requests.storage\":10}");
        assertThat(quota.get("drift")).hasToString("{\"requests.storage\":5}");
    }

    @Test
    void shouldClaimNoDriftForAKindThatItMayNotRead() {
        bench.kinds.put(CLAIMS, KindStatus.stale(KindStatus.Reason.FORBIDDEN, null));
        JsonNode quota = bench.start(
                        namespace("ns"), quota("requests.storage: 100").set("/status/used", "{requests.storage: 15}"))
                .namespace()
                .at("/quotas/0");
        assertThat(quota.get("drift")).isEmpty();
        assertThat(quota.has("counted")).isFalse();
        assertThat(quota.at("/free/requests.storage").asInt()).isEqualTo(85);
    }

    @Test
    void shouldShowNoNamespaceForWhatIsInNone() {
        bench.start(namespace("ns"), Kube.of("v1", "Node", "n"));
        assertThat(bench.table(Topic.NAMESPACES)).containsOnlyKeys("c/ns");
        assertThat(new UsageQueries(bench.router())
                        .namespaces("c", Listing.byName(Paging.ALL))
                        .items())
                .hasSize(1);
    }

    @Test
    void shouldPublishWhoIsRefusedUntilThereIsRoom() {
        Kube hog = pod("hog", 3);
        bench.start(namespace("ns"), quota("requests.cpu: 4"), hog)
                .put(Batch.JOB, pod("first", 1).under(Batch.JOB))
                .beat();
        JsonNode refusal = bench.namespace().at("/refused/largest/0");
        assertThat(Stream.of("/application/name", "/wants/pods", "/quota", "/resource", "/shortfall/requests.millicpu"))
                .map(path -> refusal.at(path).asText())
                .containsExactly("job", "1", "q", Amount.CPU, "1000");
        assertThat(Gauges.of(new Replica(0, bench.store(), bench.samples(), null), new Viewer(Grant.ALL, bench.now)))
                .filteredOn(point -> point.metric().equals("namespace_refused_applications"))
                .extracting(Gauges.Point::value)
                .containsExactly(1.0);
        assertThat(bench.delete(hog).beat().namespace().has("refused")).isFalse();
        assertThat(bench.put(hog).beat().namespace().has("refused")).isTrue();
    }

    @Test
    void shouldFindWhoIsRefusedWhenAQuotaComesLater() {
        bench.start(namespace("ns"), Kube.deployment("web", 2))
                .beat()
                .put(quota("requests.cpu: 4"))
                .beat();
        assertThat(bench.namespace().at("/refused/largest/0/reason").asText()).contains("must set a cpu request");
    }
}
