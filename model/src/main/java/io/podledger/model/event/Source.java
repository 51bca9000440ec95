package io.podledger.model.event;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Names;
import io.podledger.model.Stored;
import io.podledger.model.facts.NodeClasses;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a marker, and from where.
 *
 * @param clusterUid the UID of kube-system, where it can be read
 * @param partitions the partition count of {@code events}, which may never change
 * @param namespaces those that are watched; absent for all
 * @param teamLabel the labels that name a team, in order and joined by commas. It is in the log, so that a replay groups as the service did
 * @param keepLabels those that applications carry; older logs lack it
 * @param kinds those that its user has declared, so that a manifest of one can be read where the file is not
 * @param nodeLabels those that make a node's class; absent for the usual ones
 * @param tellsDisruptions its pods say why they were disrupted, so that one that says nothing was not
 */
@Stored("""
        ingester origin clusterUid partitions namespaces teamLabel keepLabels kinds nodeLabels tellsDisruptions""")
public record Source(
        String ingester,
        Origin origin,
        @Nullable String clusterUid,
        int partitions,
        @Nullable List<String> namespaces,
        String teamLabel,
        @Nullable List<String> keepLabels,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<KindDeclaration> kinds,

        @Nullable List<String> nodeLabels,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean tellsDisruptions) {
    public static final String DEFAULT_TEAM_LABEL = "team";

    public Source {
        nodeLabels = NodeClasses.USUAL_LABELS.equals(nodeLabels) ? null : nodeLabels;
    }

    public enum Origin {
        KUBERNETES,
        FILES,
        /** The demo: no figure is real. */
        SIMULATED
    }

    public boolean watches(String namespace) {
        return namespaces == null || namespaces.contains(namespace) || namespace.equals(Names.CLUSTER_SCOPE);
    }

    /** Whether the two are known to be different clusters. */
    public boolean conflictsWith(Source other) {
        return origin != other.origin
                || (clusterUid != null && other.clusterUid != null && !clusterUid.equals(other.clusterUid));
    }

    /** Whether the two are known to follow some of the same objects. */
    public boolean overlaps(Source other) {
        return clusterUid != null
                && clusterUid.equals(other.clusterUid)
                && (namespaces == null
                        || other.namespaces == null
                        || !Collections.disjoint(namespaces, other.namespaces));
    }

    /** The options of ingest in which the two differ. */
    public List<String> optionsUnlike(Source other) {
        return Stream.of(
                        Objects.equals(namespaces, other.namespaces) ? "" : "--namespaces",
                        teamLabel.equals(other.teamLabel) ? "" : "--team-label",
                        keptLabels().equals(other.keptLabels()) ? "" : "--keep-labels",
                        Objects.equals(nodeLabels, other.nodeLabels) ? "" : "--node-labels",
                        Set.copyOf(kinds).equals(Set.copyOf(other.kinds)) ? "" : "--kinds")
                .filter(option -> !option.isEmpty())
                .toList();
    }

    /** Keeps an identity that an earlier ingester could read and this one cannot. */
    public Source after(Source earlier) {
        return clusterUid != null ? this : ofCluster(earlier.clusterUid);
    }

    public Source ofCluster(@Nullable String uid) {
        return new Source(
                ingester,
                origin,
                uid,
                partitions,
                namespaces,
                teamLabel,
                keepLabels,
                kinds,
                nodeLabels,
                tellsDisruptions);
    }

    public Source watching(@Nullable List<String> some) {
        return new Source(
                ingester,
                origin,
                clusterUid,
                partitions,
                some,
                teamLabel,
                keepLabels,
                kinds,
                nodeLabels,
                tellsDisruptions);
    }

    /** The same cluster and settings, as another ingester would send them. */
    public Source sentBy(String other) {
        return new Source(
                other,
                origin,
                clusterUid,
                partitions,
                namespaces,
                teamLabel,
                keepLabels,
                kinds,
                nodeLabels,
                tellsDisruptions);
    }

    /** The labels that applications carry. */
    public List<String> keptLabels() {
        return requireNonNullElse(keepLabels, List.of());
    }
}
