package io.podledger.writeback;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.output.Checkpoint;
import io.podledger.model.output.Recommendation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The writes that would bring a cluster's VPAs and checkpoints in line with the recommendations. */
final class WritePlan {
    private static final Logger LOG = LoggerFactory.getLogger(WritePlan.class);
    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

    /** A VPA's name within its namespace. */
    private record Owner(String namespace, String vpa) {
        static Owner of(JsonNode object, String namePointer) {
            return new Owner(
                    object.at("/metadata/namespace").asText(),
                    object.at(namePointer).asText());
        }
    }

    private final Map<String, JsonNode> checkpoints = new TreeMap<>();
    private final List<Write> writes = new ArrayList<>();
    private final Instant now;

    private WritePlan(List<JsonNode> existing, Instant now) {
        existing.forEach(checkpoint -> checkpoints.put(
                checkpoint.at("/metadata/namespace").asText() + "/"
                        + checkpoint.at("/metadata/name").asText(),
                checkpoint));
        this.now = now;
    }

    /** Statuses come first: they are what is acted on. */
    static List<Write> of(
            Map<String, List<Recommendation.ForVpa>> byUid,
            List<JsonNode> vpas,
            List<JsonNode> checkpoints,
            Instant now) {
        var plan = new WritePlan(checkpoints, now);
        var present = new HashSet<Owner>();
        var advised = new HashMap<Owner, Recommendation.ForVpa>();
        for (JsonNode vpa : vpas) {
            Owner owner = Owner.of(vpa, "/metadata/name");
            present.add(owner);
            // The VPA as it is now has the last word, and advice for an earlier spec may break its present policy.
            if (vpa.at("/spec/recommenders").findValuesAsText("name").contains(VpaFacts.RECOMMENDER)) {
                byUid.getOrDefault(vpa.at("/metadata/uid").asText(), List.of()).stream()
                        .filter(advice -> Objects.equals(
                                advice.generation(),
                                vpa.at("/metadata/generation").asLong()))
                        .findFirst()
                        .ifPresent(advice -> {
                            advised.put(owner, advice);
                            plan.update(vpa, owner, advice);
                        });
            }
        }
        for (JsonNode checkpoint : checkpoints) {
            Owner owner = Owner.of(checkpoint, "/spec/vpaObjectName");
            Recommendation.ForVpa advice = advised.get(owner);
            boolean renamed = advice != null
                    && !advice.checkpoints().isEmpty()
                    && !advice.checkpoints()
                            .containsKey(checkpoint.at("/spec/containerName").asText());
            boolean orphaned = !present.contains(owner)
                    && checkpoint
                            .at("/metadata/labels")
                            .path(MANAGED_BY)
                            .asText()
                            .equals(VpaFacts.RECOMMENDER);
            if (renamed || orphaned) {
                plan.writes.add(Write.of(Write.Action.DELETE_CHECKPOINT, checkpoint, null));
            }
        }
        plan.writes.sort(Comparator.comparing(Write::action));
        return plan.writes;
    }

    private void update(JsonNode vpa, Owner owner, Recommendation.ForVpa advice) {
        ObjectNode status = VpaStatus.wanted(advice, vpa.path("status"), now);
        // A CRD from before observedGeneration prunes it, and the status would then differ for ever.
        JsonNode compared = vpa.path("status").has("observedGeneration")
                ? status
                : status.deepCopy().without("observedGeneration");
        if (!VpaStatus.meanTheSame(compared, vpa.path("status"))) {
            writes.add(Write.patch(Write.Action.PATCH_STATUS, vpa, status));
        }
        advice.checkpoints().forEach((container, checkpoint) -> save(owner, container, checkpoint));
    }

    private void save(Owner owner, String container, Checkpoint checkpoint) {
        String name = owner.vpa + "-" + container;
        JsonNode existing = checkpoints.get(owner.namespace + "/" + name);
        var status = (ObjectNode) Json.tree(checkpoint);
        ObjectNode stamped = status.deepCopy()
                .put("lastUpdateTime", now.truncatedTo(ChronoUnit.SECONDS).toString());
        JsonNode spec = Json.tree(Map.of("vpaObjectName", owner.vpa, "containerName", container));
        if (name.length() > Names.MAX_LENGTH) {
            LOG.debug("No checkpoint can have so long a name: vpa={}/{}", owner.namespace, owner.vpa);
        } else if (existing == null) {
            JsonNode created = Json.tree(Map.of(
                    "apiVersion",
                    "autoscaling.k8s.io/v1",
                    "kind",
                    "VerticalPodAutoscalerCheckpoint",
                    "metadata",
                    Map.of(
                            "namespace",
                            owner.namespace,
                            "name",
                            name,
                            "labels",
                            Map.of(MANAGED_BY, VpaFacts.RECOMMENDER)),
                    "spec",
                    spec,
                    "status",
                    stamped));
            writes.add(Write.of(Write.Action.CREATE_CHECKPOINT, created, created));
        } else if (!spec.equals(existing.path("spec"))) {
            LOG.warn(
                    "A checkpoint's name is taken by another VPA's container: checkpoint={}/{}", owner.namespace, name);
        } else if (!VpaStatus.meanTheSame(
                status.set("lastUpdateTime", existing.at("/status/lastUpdateTime")), existing.path("status"))) {
            writes.add(Write.patch(Write.Action.PATCH_CHECKPOINT, existing, stamped));
        }
    }
}
