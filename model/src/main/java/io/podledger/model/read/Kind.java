package io.podledger.model.read;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A Kubernetes kind that podledger reads, and where the API server serves it. */
public final class Kind {
    public static final List<Kind> ALL = List.of(
            new Kind(GroupKind.POD, "v1", "pods", PodReader::read),
            new Kind(GroupKind.NAMESPACE, "v1", "namespaces", NamespaceReader::read),
            new Kind(GroupKind.KUBEFLOW_APPLICATION, "v1beta2", "sparkapplications", KubeflowReader::application),
            new Kind(GroupKind.KUBEFLOW_SCHEDULE, "v1beta2", "scheduledsparkapplications", KubeflowReader::schedule),
            new Kind(GroupKind.APACHE_APPLICATION, "v1", "sparkapplications", ApacheReader::application),
            new Kind(GroupKind.JOB, "v1", "jobs", WorkloadReader::job),
            new Kind(GroupKind.CRON_JOB, "v1", "cronjobs", WorkloadReader::cronJob),
            new Kind(GroupKind.DEPLOYMENT, "v1", "deployments", WorkloadReader::replicated),
            new Kind(GroupKind.STATEFUL_SET, "v1", "statefulsets", WorkloadReader::replicated),
            new Kind(GroupKind.DAEMON_SET, "v1", "daemonsets", WorkloadReader::daemonSet),
            new Kind(GroupKind.BCS_TASK_GROUP, "v2", "taskgroups", BcsReader::taskGroup),
            new Kind(GroupKind.BCS_APPLICATION, "v2", "applications", BcsReader::application),
            new Kind(GroupKind.QUOTA, "v1", "resourcequotas", QuotaReader::quota),
            new Kind(GroupKind.LIMIT_RANGE, "v1", "limitranges", QuotaReader::limitRange),
            new Kind(GroupKind.HPA, "v2", "horizontalpodautoscalers", AutoscalerReader::hpa),
            new Kind(GroupKind.VPA, "v1", "verticalpodautoscalers", AutoscalerReader::vpa));

    private final GroupKind groupKind;
    private final String version;
    private final String plural;
    private final Function<Field, Facts> reader;

    private Kind(GroupKind groupKind, String version, String plural, Function<Field, Facts> reader) {
        this.groupKind = groupKind;
        this.version = version;
        this.plural = plural;
        this.reader = reader;
    }

    public static Kind of(GroupKind groupKind) {
        return ALL.stream()
                .filter(kind -> kind.groupKind.equals(groupKind))
                .findFirst()
                .orElseThrow();
    }

    /** The kind that an object says it is, if that is one of ours. */
    public static Optional<Kind> of(JsonNode object) {
        GroupKind stated = GroupKind.ofApiVersion(
                object.path("apiVersion").asText(), object.path("kind").asText());
        return ALL.stream().filter(kind -> kind.groupKind.equals(stated)).findFirst();
    }

    /**
     * Reads an object, as a flagged stub if need be. Throws ProblemException only when it has no usable name.
     *
     * @param defaultNamespace for a manifest that names none
     */
    public KubeObject read(JsonNode json, String defaultNamespace) {
        Field root = Field.root(json);
        Field metadata = root.get("metadata");
        Meta identity = MetaReader.identity(this, metadata, defaultNamespace);
        Meta meta = metadata.attempt(field -> MetaReader.read(identity, field));
        Facts facts = meta == null ? null : root.attempt(reader);
        return new KubeObject(groupKind, requireNonNullElse(meta, identity), facts, root.firstPassedOver());
    }

    public GroupKind groupKind() {
        return groupKind;
    }

    public String version() {
        return version;
    }

    public String plural() {
        return plural;
    }

    /** The key under which a ResourceQuota counts objects of this kind. */
    public String countKey() {
        return "count/" + plural + (groupKind.group().isEmpty() ? "" : "." + groupKind.group());
    }

    public boolean isNamespaced() {
        return !groupKind.equals(GroupKind.NAMESPACE);
    }

    @Override
    public String toString() {
        return groupKind.toString();
    }
}
