package io.podledger.writeback;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Tenant;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.model.Json;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the real API server says to a write that comes too late. */
class WritebackIT {
    private final ControlPlane plane = ControlPlane.second();

    @Test
    void shouldDropAWriteToWhatHasChangedOrGoneAndGoOn() throws InterruptedException {
        Tenant tenant = plane.namespace("late");
        var writes = new ArrayList<Write>();
        for (String name : List.of("edited", "deleted", "same")) {
            tenant.apply("{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: " + name
                    + "}, spec: {targetRef: {kind: Deployment, name: web}}}");
            JsonNode read = Json.read(
                    plane.kubectl("get", "-n", "late", "vpa/" + name, "-o", "json")
                            .getBytes(UTF_8),
                    JsonNode.class);
            writes.add(Write.patch(
                    Write.Action.PATCH_STATUS,
                    read,
                    Json.tree(Map.of(
                            "conditions", List.of(Map.of("type", "RecommendationProvided", "status", "True"))))));
        }
        JsonNode checkpoint = Json.tree(Map.of(
                "apiVersion",
                "autoscaling.k8s.io/v1",
                "kind",
                "VerticalPodAutoscalerCheckpoint",
                "metadata",
                Map.of("namespace", "late", "name", "c")));
        Stream.of(
                        Write.Action.CREATE_CHECKPOINT,
                        Write.Action.CREATE_CHECKPOINT,
                        Write.Action.DELETE_CHECKPOINT,
                        Write.Action.DELETE_CHECKPOINT)
                .forEach(action -> writes.add(Write.of(action, checkpoint, checkpoint)));
        plane.kubectl("label", "-n", "late", "vpa/edited", "a=b");
        tenant.delete("vpa/deleted");

        var results = new ArrayList<String>();
        var settings = new Writeback.Settings(Map.of(), "", 1, "c", null, Duration.ZERO, 1000, false);
        try (var writeback = new Writeback(
                settings,
                Kubeconfig.find(plane.kubeconfig(), null, Map.of()).client("test"),
                plane.client().getConfiguration().getMasterUrl(),
                InstantSource.system(),
                (write, result) -> results.add(result))) {
            writeback.apply(writes);
        }

        assertThat(results).containsExactly("conflict", "gone", "done", "done", "conflict", "done", "gone");
        assertThat(plane.kubectl("get", "-n", "late", "vpa", "-o", "jsonpath={.items[?(@.status)].metadata.name}"))
                .isEqualTo("same");
        tenant.delete("vpa/same");
        tenant.delete("vpa/edited");
    }
}
