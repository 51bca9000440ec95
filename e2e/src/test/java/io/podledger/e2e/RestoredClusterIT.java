package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.e2e.support.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The API server is restored from a backup, and has passed its old resourceVersion before ingest reaches it again. */
@MostlyWaits
@Order(Integer.MAX_VALUE) // Its start is too heavy to share the cores with the first ones.
class RestoredClusterIT {
    @Test
    void shouldFindWhatTheResumedWatchNeverTellsAndMarkTheTime() throws IOException {
        try (var plane = ControlPlane.own(500);
                var wire = new Wire(plane.port())) {
            Tenant ns = plane.namespace("restored");
            ns.pod("kept", 1, "");
            ns.pod("running", 2, "");
            String kafka = TestKafka.flags("restored.");
            try (var up = Product.start("up --namespaces restored " + kafka + " --data-dir " + Shell.directory("data")
                    + " --kubeconfig " + plane.kubeconfig(wire.port(), null))) {
                Path backup = plane.backUp();
                ns.delete("pod/kept");
                ns.status("pod/running", "{phase: Succeeded}");
                ns.pod("lost", 4, "");
                up.awaitCores(ns.path(), "held", 4);

                wire.cut();
                plane.restore(backup);
                IntStream.range(0, 100)
                        .forEach(i -> plane.client()
                                .configMaps()
                                .inNamespace("default")
                                .resource(new ConfigMapBuilder()
                                        .withNewMetadata()
                                        .withName("c" + i)
                                        .endMetadata()
                                        .build())
                                .create());
                wire.mend();

                up.awaitCores(ns.path(), "held", 3);
                Instant found = Instant.now();
                assertThat(up.log())
                        .contains(
                                "A list has what the watch never told, as after a restore from a backup, so Pod in restored")
                        .doesNotContain("has gone back");
                eventually(() -> assertThat(up.get("/v1/status").at("/clusters/0/blindIntervals"))
                        .anyMatch(gap -> Instant.parse(gap.get("since").asText())
                                        .isBefore(found.minusSeconds(10))
                                && Instant.parse(gap.get("until").asText()).isAfter(found.minusSeconds(5))));
                assertThat(Product.run("verify " + kafka).output()).startsWith("Verified");
            }
        }
    }
}
