package io.podledger.kinds.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.spi.OtherFacts;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads the manifests of kinds that are not followed. */
public final class OtherKinds {
    private static final GroupKind SERVICE = GroupKind.parse("Service");
    private static final GroupKind SCALED_OBJECT = GroupKind.parse("ScaledObject.keda.sh");

    /** Quotas have a short key for these too. */
    private static final Set<String> OF_THE_CORE =
            Set.of("services", "configmaps", "secrets", "replicationcontrollers");

    /** Those that make no pod and no claim. A star stands for every kind of its group. */
    private static final Set<String> HARMLESS = Set.of("""
            ConfigMap Secret Service ServiceAccount Endpoints PersistentVolume PodTemplate
            *.admissionregistration.k8s.io *.apiextensions.k8s.io *.apiregistration.k8s.io *.certificates.k8s.io
            *.coordination.k8s.io *.discovery.k8s.io *.flowcontrol.apiserver.k8s.io *.networking.k8s.io *.policy
            *.rbac.authorization.k8s.io *.storage.k8s.io *.snapshot.storage.k8s.io
            GatewayClass.gateway.networking.k8s.io HTTPRoute.gateway.networking.k8s.io GRPCRoute.gateway.networking.k8s.io
            TCPRoute.gateway.networking.k8s.io TLSRoute.gateway.networking.k8s.io UDPRoute.gateway.networking.k8s.io
            ReferenceGrant.gateway.networking.k8s.io BackendTLSPolicy.gateway.networking.k8s.io
            ServiceMonitor.monitoring.coreos.com PodMonitor.monitoring.coreos.com PrometheusRule.monitoring.coreos.com
            Probe.monitoring.coreos.com ScrapeConfig.monitoring.coreos.com AlertmanagerConfig.monitoring.coreos.com
            *.cert-manager.io *.external-secrets.io SealedSecret.bitnami.com *.secrets-store.csi.x-k8s.io
            *.networking.istio.io *.security.istio.io *.telemetry.istio.io *.traefik.io *.cilium.io *.k8s.cni.cncf.io
            *.route.openshift.io *.security.openshift.io *.networking.gke.io BackendConfig.cloud.google.com *.elbv2.k8s.aws
            WorkflowTemplate.argoproj.io ClusterWorkflowTemplate.argoproj.io AnalysisTemplate.argoproj.io
            ClusterAnalysisTemplate.argoproj.io Task.tekton.dev Pipeline.tekton.dev StepAction.tekton.dev
            TriggerAuthentication.keda.sh ClusterTriggerAuthentication.keda.sh
            TrainingRuntime.trainer.kubeflow.org ClusterTrainingRuntime.trainer.kubeflow.org
            WorkloadPriorityClass.kueue.x-k8s.io AdmissionCheck.kueue.x-k8s.io Topology.kueue.x-k8s.io
            *.scheduling.volcano.sh PodGroup.scheduling.x-k8s.io""".split("\\s+", -1));

    private OtherKinds() {}

    public static GroupKind kindOf(JsonNode json) {
        return GroupKind.ofApiVersion(
                json.path("apiVersion").asText(), json.path("kind").asText());
    }

    /** All that bears on a quota, and nothing that can be secret. KEDA's ScaledObject becomes the autoscaler that is made of it. */
    public static ObjectNode summaryOf(JsonNode json) {
        ObjectNode summary = only(json, List.of("apiVersion", "kind"));
        ObjectNode metadata = only(json.path("metadata"), List.of("name", "namespace"));
        metadata.set("annotations", only(json.at("/metadata/annotations"), Hook.ANNOTATIONS));
        metadata.set("labels", only(json.at("/metadata/labels"), List.of("app.kubernetes.io/managed-by")));
        summary.set("metadata", metadata);
        JsonNode spec = json.path("spec");
        if (kindOf(json).equals(SERVICE)) {
            ArrayNode ports = summary.putObject("spec")
                    .<ObjectNode>setAll(only(spec, List.of("type", "allocateLoadBalancerNodePorts")))
                    .putArray("ports");
            spec.path("ports").forEach(port -> ports.add(only(port, List.of("nodePort"))));
        } else if (kindOf(json).equals(SCALED_OBJECT)) {
            metadata.put("name", "keda-hpa-" + metadata.path("name").asText());
            summary.put("apiVersion", "autoscaling/v2")
                    .put("kind", GroupKind.HPA.kind())
                    .putObject("spec")
                    .put("minReplicas", Math.max(1, spec.path("minReplicaCount").asLong()))
                    .put("maxReplicas", spec.path("maxReplicaCount").asLong(100))
                    .putObject("scaleTargetRef")
                    .put("kind", "Deployment")
                    .setAll(only(spec.path("scaleTargetRef"), List.of("apiVersion", "kind", "name")));
        }
        return summary;
    }

    public static KubeObject read(JsonNode summary, String defaultNamespace) {
        GroupKind kind = kindOf(summary).coerced();
        JsonNode metadata = summary.path("metadata");
        String name = Names.coerce(metadata.path("name").asText("unnamed"));
        String namespace = metadata.path("namespace").asText("");
        var labels = new TreeMap<String, String>();
        metadata.path("labels").forEachEntry((key, value) -> labels.put(key, Names.coerce(value.asText())));
        return new KubeObject(
                kind,
                new Meta(
                        namespace.isEmpty() ? defaultNamespace : Names.coerce(namespace),
                        name,
                        name,
                        null,
                        null,
                        null,
                        null,
                        labels,
                        Map.of(),
                        List.of(),
                        null),
                new OtherFacts(
                        oneOf(kind).plus(kind.equals(SERVICE) ? exposureOf(summary.path("spec")) : Amount.NONE),
                        HARMLESS.contains(kind.toString()) || HARMLESS.contains("*." + kind.group())),
                null);
    }

    /** One object, as a quota counts it. */
    public static Amount oneOf(GroupKind kind) {
        String plural = kind.usualPlural();
        return kind.group().isEmpty()
                ? Amount.of("count/" + plural, 1).plus(Amount.of(plural, OF_THE_CORE.contains(plural) ? 1 : 0))
                : Amount.of("count/" + plural + "." + kind.group(), 1);
    }

    private static Amount exposureOf(JsonNode service) {
        String type = service.path("type").asText();
        boolean balanced = type.equals("LoadBalancer");
        boolean allocates = type.equals("NodePort")
                || (balanced && service.path("allocateLoadBalancerNodePorts").asBoolean(true));
        long nodePorts = service.path("ports")
                .valueStream()
                .filter(port -> allocates || (balanced && port.path("nodePort").asInt() > 0))
                .count();
        return Amount.of("services.loadbalancers", balanced ? 1 : 0).plus(Amount.of("services.nodeports", nodePorts));
    }

    private static ObjectNode only(JsonNode json, List<String> fields) {
        ObjectNode part = JsonNodeFactory.instance.objectNode();
        fields.stream().filter(json::hasNonNull).forEach(field -> part.set(field, json.get(field)));
        return part;
    }
}
