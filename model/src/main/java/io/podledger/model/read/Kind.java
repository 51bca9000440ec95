package io.podledger.model.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.internal.declaration.KindDeclaration;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.internal.kind.declared.DeclaredKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Kubernetes kind that podledger reads, and where the API server serves it. */
public final class Kind {
    public static final List<Kind> ALL = Kinds.ALL.stream().map(Kind::new).toList();

    private static final Map<GroupKind, Kind> BY_NAME =
            ALL.stream().collect(Collectors.toMap(Kind::groupKind, kind -> kind));

    private final KindSpec<?> spec;

    private Kind(KindSpec<?> spec) {
        this.spec = spec;
    }

    /** Those that are built in, and then the declared ones. */
    public static List<Kind> allWith(List<KindDeclaration> declared) {
        return Stream.concat(
                        ALL.stream(), declared.stream().map(DeclaredKind::of).map(Kind::new))
                .toList();
    }

    public static Kind of(GroupKind groupKind) {
        return Optional.ofNullable(BY_NAME.get(groupKind)).orElseThrow();
    }

    /** The kind that an object says it is, if that is one of ours. */
    public static Optional<Kind> of(JsonNode object) {
        return Optional.ofNullable(BY_NAME.get(GroupKind.ofApiVersion(
                object.path("apiVersion").asText(), object.path("kind").asText())));
    }

    /**
     * Reads an object, as a flagged stub if need be. Throws ProblemException only when it has no usable name.
     *
     * @param defaultNamespace for a manifest that names none
     */
    public KubeObject read(JsonNode json, String defaultNamespace) {
        return spec.read(json, defaultNamespace);
    }

    public GroupKind groupKind() {
        return spec.groupKind();
    }

    public String version() {
        return spec.version();
    }

    public String plural() {
        return spec.plural();
    }

    

    public boolean isNamespaced() {
        return !spec.has(Trait.NAMESPACE) && !spec.has(Trait.CLUSTER_SCOPED);
    }

    @Override
    public String toString() {
        return groupKind().toString();
    }
}
