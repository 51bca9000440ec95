package io.podledger.aggregate.advice;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Recommendation;

/** The layout of the samples store. */
public final class SampleKeys {
    private SampleKeys() {}

    public static Key<PollEntry> poll(String cluster) {
        return new Key<>("t/" + cluster, PollEntry.class);
    }

    /** By name. */
    public static Range<NamespaceUse> namespaces(String cluster) {
        return new Range<>("n/" + cluster + "/", NamespaceUse.class);
    }

    /** By namespace, application and name. */
    public static Range<PodTrack> pods(String cluster) {
        return new Range<>("p/" + cluster + "/", PodTrack.class);
    }

    public static Range<PodTrack> pods(NamespaceKey key, AppRef application) {
        return pods(key.cluster()).under(rowName(key, application));
    }

    /** By namespace, name and kind. */
    static Range<WorkloadEntry> workloads(String cluster) {
        return new Range<>("w/" + cluster + "/", WorkloadEntry.class);
    }

    static Key<WorkloadEntry> workload(NamespaceKey key, AppRef workload) {
        return workloads(key.cluster()).key(rowName(key, workload));
    }

    /** As published, by namespace, name and kind. */
    public static Range<Recommendation> recommendations(String cluster) {
        return new Range<>("r/" + cluster + "/", Recommendation.class);
    }

    static Key<Recommendation> recommendation(NamespaceKey key, AppRef workload) {
        return recommendations(key.cluster()).key(rowName(key, workload));
    }

    private static String rowName(NamespaceKey key, AppRef name) {
        return key.namespace() + "/" + name.name() + "/" + name.groupKind();
    }
}
