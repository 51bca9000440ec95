package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Gateway;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.GroupKind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What a proxy or an overloaded API server answers in place of the truth. */
@MostlyWaits
class RefusalsIT {
    private final ControlPlane plane = ControlPlane.get();

    @Test
    void shouldTakeA404ForABlindTimeAndNotForTheEndOfEveryRun() throws Exception {
        Tenant ns = plane.namespace("proxied");
        ns.spark("job", "executor: {instances: 1}");
        ns.sparkState("job", "RUNNING");
        ns.apply(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: job}, spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}");
        try (var gateway = new Gateway(plane)) {
            var asked = new AtomicInteger();
            gateway.refuse(path -> path.endsWith("/kube-system") && asked.getAndIncrement() == 0 ? 503 : 0);
            try (Product up = up("proxied", gateway)) {
                assertThat(up.get("/v1/status")
                                .at("/clusters/0/source/clusterUid")
                                .asText())
                        .isNotEmpty();

                // One at a time, since kinds that fail together for one cause share a line.
                gateway.refuse(path -> path.contains("/jobs") ? 404 : 0);
                eventually(
                        () -> assertThat(up.request("/readyz").body()).contains("cannot follow Job.batch: HTTP 404"));
                eventually(() -> assertThat(up.log()).containsOnlyOnce("Cannot follow Job.batch: HTTP 404"));
                gateway.refuse(path -> path.contains("/jobs") || path.contains("/sparkoperator.k8s.io") ? 404 : 0);
                eventually(() -> assertThat(List.of(up.kind(GroupKind.JOB), up.kind(GroupKind.KUBEFLOW_APPLICATION)))
                        .containsOnly("stale unreachable"));
                assertThat(Product.run("status --server " + up.url()).out())
                        .contains("Problem: cluster local: the API server is away");
                ns.sparkState("job", "FAILED");
                ns.status(
                        plane.kubectl("get", "pods", "-n", "proxied", "-o", "name")
                                .strip(),
                        "{phase: Failed}");
                gateway.mend();

                eventually(
                        () -> assertThat(up.get("/v1/completions").get("items").findValuesAsText("outcome"))
                                .containsExactly("failed", "failed"));
                eventually(() -> assertThat(up.get("/v1/status")
                                .at("/clusters/0/blindIntervals")
                                .toString())
                        .contains("Job.batch"));
            }
        }
    }

    @Test
    void shouldWaitAsLongAsItIsToldAndGoOnFromThePageThatWasRefused() throws Exception {
        Tenant ns = plane.namespace("throttled");
        List.of("a", "b", "c").forEach(name -> ns.pod(name, 1, ""));
        try (var gateway = new Gateway(plane)) {
            var refused = new AtomicInteger();
            gateway.rewrite = path -> path.replace("limit=500", "limit=2");
            gateway.refuse(
                    path -> path.contains("/pods?limit=500&continue=") && refused.getAndIncrement() < 2 ? 429 : 0);
            try (Product up = up("throttled", gateway)) {
                up.awaitCores(ns.path(), "held", 3);
                List<Gateway.Request> pages = gateway.requests("/pods?limit=500");
                assertThat(pages)
                        .extracting(page -> page.path().contains("continue"))
                        .containsExactly(false, true, true, true);
                assertThat(Duration.between(pages.get(1).at(), pages.get(3).at())
                                .toSeconds())
                        .isGreaterThanOrEqualTo(2 * Gateway.RETRY_AFTER_SECONDS);

                gateway.requests.clear();
                gateway.refuse(path -> path.contains("timeoutSeconds=1&") ? 429 : 0);
                eventually(() -> assertThat(gateway.requests("/pods?watch")).hasSizeGreaterThan(4));
                assertThat(up.kind(GroupKind.POD)).isEqualTo("live");
                assertThat(up.get("/v1/status").at("/clusters/0/blindIntervals"))
                        .isEmpty();
            }
        }
    }

    @Test
    void shouldAskEverLessOftenWhileItsTokenIsRefusedAndNotSayThatItIsReady() throws Exception {
        plane.namespace("revoked");
        try (var gateway = new Gateway(plane);
                var ingest = Product.start("ingest --namespaces revoked --kubeconfig " + gateway.kubeconfig() + " "
                        + TestKafka.flags("revoked."))) {
            eventually(() -> assertThat(ingest.request("/readyz").status()).isEqualTo(200));
            gateway.refuse(path -> 401);
            gateway.requests.clear();

            // Each try is two requests, since the client reads the token again.
            eventually(() -> assertThat(gateway.requests("/v1/namespaces/revoked/pods?limit"))
                    .hasSizeGreaterThan(6));
            List<Gateway.Request> tries = gateway.requests("/v1/namespaces/revoked/pods?limit");
            assertThat(Duration.between(tries.get(0).at(), tries.get(6).at()).toSeconds())
                    .isGreaterThanOrEqualTo(1 + 2 + 4);
            assertThat(ingest.request("/readyz").json().get("detail").asText()).contains("refuses the credentials");
            assertThat(ingest.log()).containsOnlyOnce("refuses the credentials");
        }
    }

    private static Product up(String name, Gateway gateway) throws IOException {
        return Product.start("up --namespaces " + name + " " + TestKafka.flags(name + ".") + " --data-dir "
                + Shell.directory("data") + " --kubeconfig " + gateway.kubeconfig());
    }
}
