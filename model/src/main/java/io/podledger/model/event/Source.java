package io.podledger.model.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a marker, and from where.
 *
 * @param clusterUid the UID of kube-system, where it can be read
 * @param partitions the partition count of {@code events}, which may never change
 * @param namespaces those that are watched; absent for all
 * @param teamLabel the label that names a team. It is in the log, so that a replay groups as the service did
 */
public record Source(
        String ingester,
        Origin origin,
        @Nullable String clusterUid,
        int partitions,
        @Nullable List<String> namespaces,
        String teamLabel) {
    public static final String DEFAULT_TEAM_LABEL = "team";

    public enum Origin {
        KUBERNETES,
        FILES,
        /** The demo: no figure is real. */
        SIMULATED
    }

    public boolean watches(String namespace) {
        return namespaces == null || namespaces.contains(namespace);
    }

    /** Whether the two are known to be different clusters. */
    public boolean conflictsWith(Source other) {
        return origin != other.origin
                || (clusterUid != null && other.clusterUid != null && !clusterUid.equals(other.clusterUid));
    }

    /** Keeps an identity that an earlier ingester could read and this one cannot. */
    public Source after(Source earlier) {
        return clusterUid != null
                ? this
                : new Source(ingester, origin, earlier.clusterUid, partitions, namespaces, teamLabel);
    }
}
