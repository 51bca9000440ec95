package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Gateway;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.e2e.support.Wire;
import io.podledger.model.GroupKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What goes wrong between ingest and a real API server. */
@MostlyWaits
class WatchFaultsIT {
    private final ControlPlane plane = ControlPlane.get();

    @Test
    void shouldNoticeASilentWatchAndAnExpiredOne() throws IOException {
        Tenant ns = plane.namespace("faults");
        ns.pod("a", 1, "");
        try (var wire = new Wire(plane.port());
                var up = Product.start("up --namespaces faults " + TestKafka.flags("faults.") + " --data-dir "
                        + Shell.directory("data") + " --kubeconfig " + plane.kubeconfig(wire.port(), null))) {
            wire.silence();
            ns.pod("b", 2, "");
            up.awaitCores(ns.path(), "held", 3);
            awaitLive(up);
            assertThat(TestKafka.values(TestKafka.brokers(), "faults.heartbeats", ""))
                    .anyMatch(beat -> beat.at("/kinds/Pod/reason").asText().equals("silent"));
            long podGaps = podGaps(up);

            wire.cut();
            eventually(() -> assertThat(up.kind(GroupKind.POD)).isEqualTo("stale unreachable"));
            assertThat(up.get(ns.path()).at("/freshness/stale").asBoolean()).isTrue();
            assertThat(Product.run("status --server " + up.url()).exit()).isEqualTo(3);
            Instant cutAt = Instant.now();
            ns.delete("pod/a");
            ns.pod("c", 4, "");
            plane.restartApiServer();
            wire.mend();

            up.awaitCores(ns.path(), "held", 6);
            awaitLive(up);
            JsonNode cluster = up.get("/v1/status").at("/clusters/0");
            assertThat(cluster.get("inferredDeletions").asInt()).isEqualTo(1);
            assertThat(podGaps).isPositive();
            assertThat(cluster.get("blindIntervals"))
                    .filteredOn(gap -> Instant.parse(gap.get("until").asText()).isAfter(cutAt))
                    .hasSize(1);
        }
    }

    @Test
    void shouldCarryOnWithoutAForbiddenKindAndPickItUpLater() throws IOException {
        Tenant ns = plane.namespace("rbac");
        plane.kubectl("-n", "rbac", "create", "serviceaccount", "reader");
        grant("pods");
        ns.pod("a", 1, "");
        ns.spark("job", "executor: {instances: 1}");
        Path kubeconfig = plane.kubeconfig(
                plane.port(),
                plane.kubectl("-n", "rbac", "create", "token", "reader").strip());
        try (var up = Product.start("up --namespaces rbac " + TestKafka.flags("rbac.") + " --data-dir "
                + Shell.directory("data") + " --kubeconfig " + kubeconfig)) {
            assertThat(up.kind(GroupKind.KUBEFLOW_APPLICATION)).isEqualTo("stale forbidden");
            up.awaitCores(ns.path(), "committed", 1);
            assertThat(up.request("/v1/namespaces/default").body()).contains("not among those that ingest watches");

            grant(Tenant.KUBEFLOW);
            up.awaitCores(ns.path(), "committed", 3);
        }
    }

    @Test
    void shouldAskLittleMoreForManyNamespacesAndTellOfAnOutageOnce() throws Exception {
        List<String> names = IntStream.range(0, 30).mapToObj(i -> "quiet-" + i).toList();
        plane.withInput(
                        names.stream()
                                .map(name -> "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}")
                                .collect(Collectors.joining("\n---\n", "---\n", "")),
                        "create",
                        "-f",
                        "-")
                .output();
        Supplier<List<JsonNode>> heartbeats = () -> TestKafka.values(TestKafka.brokers(), "quiet.events", "").stream()
                .filter(event -> event.get("type").asText().equals("heartbeat"))
                .toList();

        var gateway = new Gateway(plane);
        try (var up = Product.start("up --partitions 1 --metrics off --namespaces " + String.join(",", names) + " "
                + TestKafka.flags("quiet.") + " --data-dir " + Shell.directory("data") + " --kubeconfig "
                + gateway.kubeconfig())) {
            int before;
            try (gateway) {
                awaitLive(up);
                Instant from = Instant.now().plusSeconds(5);
                Instant until = from.plusSeconds(30);
                eventually(() -> assertThat(gateway.requests)
                        .anyMatch(request -> request.at().isAfter(until)));

                assertThat(gateway.requests)
                        .filteredOn(request ->
                                request.at().isAfter(from) && request.at().isBefore(until))
                        .hasSizeLessThan(5 * 30);
                assertThat(up.get("/v1/status").at("/clusters/0/blindIntervals"))
                        .isEmpty();
                before = heartbeats.get().size();
            }

            eventually(() -> assertThat(heartbeats.get())
                    .last()
                    .matches(beat -> !beat.get("kinds").toString().matches(".*(live|quiet-).*")));
            assertThat(heartbeats.get()).hasSize(before + 1);
        }
    }

    private void grant(String resource) {
        plane.kubectl("-n", "rbac", "create", "role", resource, "--verb=list,watch", "--resource=" + resource);
        plane.kubectl(
                "-n", "rbac", "create", "rolebinding", resource, "--role=" + resource, "--serviceaccount=rbac:reader");
    }

    private static long podGaps(Product up) {
        return up.get("/v1/status")
                .at("/clusters/0/blindIntervals")
                .valueStream()
                .filter(gap -> gap.get("kinds").toString().contains("\"Pod\""))
                .count();
    }

    private static void awaitLive(Product up) {
        eventually(() -> assertThat(
                        up.get("/v1/status").at("/clusters/0/freshness/stale").asBoolean())
                .isFalse());
    }
}
