package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Gateway;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.GroupKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A cluster with CRDs of long ago or none, that is then restored from a backup. It has a control plane of its own. */
@MostlyWaits
@Order(Integer.MAX_VALUE) // Its start is too heavy to share the cores with the first ones.
class OldClusterIT {
    @Test
    void shouldFollowWhatItServesAndBeginAgainWhenItGoesBack() throws Exception {
        try (var plane = ControlPlane.own(500);
                var gateway = new Gateway(plane)) {
            plane.kubectl("delete", "-f", "src/test/resources/crds.yaml");
            Tenant ns = plane.namespace("old");
            ns.pod("kept", 1, "");
            String common = " --namespaces old " + TestKafka.flags("old.") + " --kubeconfig ";
            try (var up = Product.start(
                    "up --metrics-interval 1s --data-dir " + Shell.directory("data") + common + gateway.kubeconfig())) {
                asksDiscoveryAndNotEachAbsentKind(up, gateway);
                plane.withInput(oldCrds(), "apply", "-f", "-").output();
                plane.kubectl("wait", "--for=condition=Established", "crd", "--all");

                ns.apply(
                        "{apiVersion: spark.apache.org/v1beta1, kind: SparkApplication, metadata: {name: pi}, spec: {sparkConf: {spark.executor.instances: '1'}}}");
                up.awaitCores(ns.path(), "declared", 2);

                ns.apply(
                        "{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: none}, recommenders: [{name: podledger}]}}");
                try (var writeback = Product.start("writeback --write-interval 1s" + common + plane.kubeconfig())) {
                    eventually(() -> assertThat(
                                    plane.kubectl("get", "-n", "old", "vpa/v", "-o", "jsonpath={.status.conditions}"))
                            .as(writeback.log())
                            .contains("RecommendationProvided"));
                }

                Path backup = plane.backUp();
                ns.delete("pod/kept");
                ns.pod("lost", 4, "");
                IntStream.range(0, 300)
                        .forEach(i -> plane.client()
                                .pods()
                                .inNamespace("old")
                                .withName("lost")
                                .patch(
                                        PatchContext.of(PatchType.JSON_MERGE),
                                        "{\"metadata\":{\"labels\":{\"n\":\"" + i + "\"}}}"));
                up.awaitCores(ns.path(), "held", 4);
                plane.restore(backup);

                up.awaitCores(ns.path(), "held", 1);
                assertThat(up.log()).contains("has gone back, as after a restore from a backup");
            }
        }
    }

    private static void asksDiscoveryAndNotEachAbsentKind(Product up, Gateway gateway) {
        assertThat(up.kind(GroupKind.APACHE_APPLICATION)).isEqualTo("absent");
        eventually(() -> assertThat(gateway.requests)
                .filteredOn(request -> request.path().equals("/apis"))
                .hasSize(2));
        assertThat(gateway.requests("/spark.apache.org/")).isEmpty();
    }

    private static String oldCrds() throws IOException {
        return Stream.of(Files.readString(Path.of("src/test/resources/crds.yaml"))
                        .split("---\n", -1))
                .filter(crd -> crd.contains("spark.apache.org") || crd.contains("autoscaling.k8s.io"))
                .map(crd -> crd.contains("spark.apache.org")
                        ? crd.replace("- name: v1\n", "- name: v1beta1\n")
                        : crd.replaceAll(" *subresources: .*\n", ""))
                .collect(Collectors.joining("---\n"));
    }
}
