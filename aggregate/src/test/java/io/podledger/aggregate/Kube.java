package io.podledger.aggregate;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podledger.kinds.cluster.NodeFacts;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Json;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.PodFacts;

/** Kubernetes objects for tests. A UID is the object's name unless it is set. */
public record Kube(ObjectNode json) {
    // Tests run side by side, and a parser is for one thread.
    private static final ThreadLocal<org.yaml.snakeyaml.Yaml> YAML =
            ThreadLocal.withInitial(org.yaml.snakeyaml.Yaml::new);

    public static Kube of(String apiVersion, String kind, String name) {
        ObjectNode json =
                Json.MAPPER.createObjectNode().put("apiVersion", apiVersion).put("kind", kind);
        json.putObject("metadata")
                .put("name", name)
                .put("namespace", "ns")
                .put("uid", name)
                .put("generation", 1);
        return new Kube(json);
    }

    public static Kube namespace(String name) {
        return of("v1", "Namespace", name);
    }

    public static Kube pod(String name, Object cores) {
        return of("v1", "Pod", name)
                .set("/spec/containers", "[{name: main, resources: {requests: {cpu: " + cores + "}}}]")
                .phase("Running");
    }

    /** A one-core driver and so many one-core executors. */
    public static Kube spark(String name, int executors) {
        return of("sparkoperator.k8s.io/v1beta2", "SparkApplication", name)
                .set("/spec", "{executor: {instances: " + executors + "}}");
    }

    /** A copy with the YAML value at a JSON pointer. */
    public Kube set(String pointer, Object yaml) {
        return with(pointer, Json.MAPPER.valueToTree(YAML.get().load(String.valueOf(yaml))));
    }

    public Kube text(String pointer, Object text) {
        return with(pointer, TextNode.valueOf(text.toString()));
    }

    private Kube with(String pointer, JsonNode value) {
        ObjectNode copy = json.deepCopy();
        JsonPointer path = JsonPointer.compile(pointer);
        copy.withObject(path.head()).set(path.last().getMatchingProperty(), value);
        return new Kube(copy);
    }

    /** A Deployment that selects {@code app: <name>}. */
    public static Kube deployment(String name, int replicas) {
        return of("apps/v1", "Deployment", name)
                .set(
                        "/spec",
                        "{replicas: %d, selector: {matchLabels: {app: %s}}, template: {spec: {containers: [{name: main}]}}}"
                                .formatted(replicas, name));
    }

    public static Kube vpa(String name, String deployment) {
        return of("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", name)
                .set(
                        "/spec",
                        "{targetRef: {apiVersion: apps/v1, kind: Deployment, name: " + deployment
                                + "}, recommenders: [{name: podledger}]}");
    }

    /** A pod of that Deployment, ready for a long time. */
    public Kube ofDeployment(String name) {
        return label("app", name)
                .label("pod-template-hash", "h")
                .ownedBy("apps/v1", "ReplicaSet", name + "-h")
                .text("/status/startTime", "2026-01-01T00:00:00Z")
                .set(
                        "/status/conditions",
                        "[{type: Ready, status: 'True', lastTransitionTime: '2026-01-01T00:00:10Z'}]");
    }

    /** With the fields of a PodMetrics beside its own, in which each container uses that much. */
    public Kube using(Object cpu, Object memory) {
        return text("/window", "15s")
                .set(
                        "/containers",
                        json.at("/spec/containers")
                                .valueStream()
                                .map(container -> "{name: %s, usage: {cpu: '%s', memory: '%s'}}"
                                        .formatted(container.get("name").asText(), cpu, memory))
                                .toList());
    }

    public Kube in(String namespace) {
        return text("/metadata/namespace", namespace);
    }

    /** These three take seconds after {@link Bench#START}. */
    public Kube created(int second) {
        return text("/metadata/creationTimestamp", Bench.START.plusSeconds(second));
    }

    public Kube placed(int second) {
        return text("/spec/nodeName", "node")
                .set(
                        "/status/conditions",
                        "[{type: PodScheduled, status: 'True', lastTransitionTime: '" + Bench.START.plusSeconds(second)
                                + "'}]");
    }

    public Kube ended(int second) {
        return phase("Succeeded")
                .set(
                        "/status/containerStatuses",
                        "[{name: main, state: {terminated: {exitCode: 0, finishedAt: '"
                                + Bench.START.plusSeconds(second) + "'}}}]");
    }

    public Kube uid(String uid) {
        return text("/metadata/uid", uid);
    }

    public Kube label(String key, String value) {
        return text("/metadata/labels/" + key.replace("/", "~1"), value);
    }

    public Kube ofSpark(String application) {
        return label("sparkoperator.k8s.io/app-name", application);
    }

    public Kube ownedBy(String apiVersion, String kind, String name) {
        return set(
                "/metadata/ownerReferences",
                "[{apiVersion: %s, kind: %s, name: %s, controller: true}]".formatted(apiVersion, kind, name));
    }

    public Kube under(Kube owner) {
        return ownedBy(
                owner.json.get("apiVersion").asText(),
                owner.json.get("kind").asText(),
                owner.json.at("/metadata/name").asText());
    }

    public Kube named(String name) {
        return text("/metadata/name", name).uid(name);
    }

    /** With that condition true, and no other. */
    public Kube condition(String type) {
        return set("/status/conditions", "[{type: " + type + ", status: 'True'}]");
    }

    public Kube exited(int code, String reason) {
        return phase("Failed")
                .set(
                        "/status/containerStatuses",
                        "[{name: main, state: {terminated: {exitCode: " + code + ", reason: " + reason + "}}}]");
    }

    public Kube phase(String phase) {
        return text("/status/phase", phase);
    }

    public Kube state(String state) {
        return text("/status/applicationState/state", state);
    }

    public Kube submission(String id, int attempts) {
        return text("/status/submissionID", id)
                .set("/status/submissionAttempts", attempts)
                .set("/status/executionAttempts", attempts);
    }

    public Kube generation(int generation) {
        return set("/metadata/generation", generation);
    }

    public KubeObject read() {
        KubeObject object = Kinds.find(json).orElseThrow().read(json, "default");
        String nodeClass = json.path("class").textValue();
        return nodeClass == null
                ? object
                : object.with(
                        object.facts() instanceof NodeFacts node
                                ? new NodeFacts(node.allocatable(), nodeClass, node.taints(), node.cards())
                                : ((PodFacts) object.facts()).on(nodeClass));
    }

    /** A node, or a pod on one, with the class that ingest would add. */
    public Kube classed(String nodeClass) {
        return text("/class", nodeClass);
    }

    public static Kube node(String name, int cores, String nodeClass) {
        return of("v1", "Node", name)
                .set("/status/allocatable", "{cpu: " + cores + ", pods: 110}")
                .classed(nodeClass);
    }

    public static Kube quota(String hard) {
        return of("v1", "ResourceQuota", "q").set("/spec/hard", "{" + hard + "}");
    }

    public static Kube claim(String name, String size) {
        return of("v1", "PersistentVolumeClaim", name)
                .set("/spec", "{storageClassName: gold, resources: {requests: {storage: " + size + "}}}");
    }
}
