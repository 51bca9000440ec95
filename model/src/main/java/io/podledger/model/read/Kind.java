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
            new Kind(GroupKind.KUBEFLOW_SCHEDULE, "v1beta2", "scheduledsparkapplications", KubeflowReader::schedule));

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

    public boolean isNamespaced() {
        return !groupKind.equals(GroupKind.NAMESPACE);
    }

    @Override
    public String toString() {
        return groupKind.toString();
    }
}
