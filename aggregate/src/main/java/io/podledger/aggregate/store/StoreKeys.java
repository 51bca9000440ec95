package io.podledger.aggregate.store;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ClusterWarnings;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.aggregate.store.entry.EndedRun;
import io.podledger.aggregate.store.entry.FormerParent;
import io.podledger.aggregate.store.entry.HeldRecord;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.RecountRound;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.SpanSweep;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.store.entry.TeamShare;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.store.entry.TreeLink;
import io.podledger.aggregate.store.entry.Unsettled;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Correction;
import io.podledger.model.span.LabelChange;
import io.podledger.model.span.Upgraded;
import io.podledger.model.span.WatchScope;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The layout of the ledger's store: all its keys and ranges. Each family has a letter of its own, which is part of the format. */
public final class StoreKeys {
    private static final long END_OF_TIME = 999_999_999_999_999L;

    /** It is there while an upgrade is under way. */
    public static final String UPGRADE = "Z/upgrade";

    private StoreKeys() {}

    public static Key<StoreHeader> header() {
        return new Key<>("m/header", StoreHeader.class);
    }

    /** The records of the log that came during an upgrade of the store, by offset. */
    public static Range<HeldRecord> heldRecords() {
        return new Range<>("H/", HeldRecord.class);
    }

    /** Every key below names its cluster after its letter. */
    public static String clusterOf(String key) {
        String[] parts = key.split("/", 3);
        return parts.length < 2 ? "" : parts[1];
    }

    // Clusters, and how far they can be trusted.

    /** By name. */
    public static Range<ClusterEntry> clusters() {
        return new Range<>("c/", ClusterEntry.class);
    }

    public static Key<ProgressEntry> progress(String cluster) {
        return new Key<>("t/" + cluster, ProgressEntry.class);
    }

    public static Key<ClusterWarnings> warnings(String cluster) {
        return new Key<>("e/" + cluster, ClusterWarnings.class);
    }

    public static Key<RecountRound> recountRound(String cluster) {
        return new Key<>("y/" + cluster, RecountRound.class);
    }

    /** The earliest first. */
    public static Range<Timer> timers(String cluster, Timer.Queue queue) {
        return new Range<>("d/" + cluster + "/" + queue + "/", Timer.class);
    }

    /** The earliest first. It is empty while the namespaces watched have never changed. */
    public static Range<WatchScope> watched(String cluster) {
        return new Range<>("s/" + cluster + "/", WatchScope.class);
    }

    /** By their end, the latest first. */
    public static Range<BlindInterval> blindIntervals(String cluster) {
        return new Range<>("b/" + cluster + "/", BlindInterval.class);
    }

    /** The latest first. */
    public static Range<Correction> corrections(String cluster) {
        return new Range<>("r/" + cluster + "/", Correction.class);
    }

    /** The earliest first. */
    public static Range<LabelChange> labelChanges(String cluster) {
        return new Range<>("T/" + cluster + "/", LabelChange.class);
    }

    /** When a kind was first listed. Of the time before, its figures are unknown. */
    public static Key<Instant> followedSince(String cluster, GroupKind kind) {
        return new Key<>("g/" + cluster + "/" + kind, Instant.class);
    }

    /** When the watch on a kind last resumed in some namespaces, and stayed stale in others. */
    public static Key<Instant> partlyResumedAt(String cluster, GroupKind kind) {
        return new Key<>("G/" + cluster + "/" + kind, Instant.class);
    }

    // The present.

    /** By name. */
    public static Range<NamespaceEntry> namespaces(String cluster) {
        return new Range<>("n/" + cluster + "/", NamespaceEntry.class);
    }

    public static Key<NamespaceEntry> namespace(NamespaceKey namespace) {
        // No list of namespaces must come upon the entry for the objects that are in none.
        return namespace.namespace().equals(Names.CLUSTER_SCOPE)
                ? new Key<>("N/" + namespace.cluster(), NamespaceEntry.class)
                : namespaces(namespace.cluster()).key(namespace.namespace());
    }

    /** By namespace, name and kind. */
    public static Range<ApplicationEntry> applications(String cluster) {
        return new Range<>("a/" + cluster + "/", ApplicationEntry.class);
    }

    public static Key<ApplicationEntry> application(NamespaceKey namespace, AppRef application) {
        return applications(namespace.cluster()).key(namespace.namespace() + "/" + nameOf(application));
    }

    /** By namespace and name. */
    public static Range<ObjectEntry> objects(String cluster, GroupKind kind) {
        return new Range<>("o/" + cluster + "/" + kind + "/", ObjectEntry.class);
    }

    public static Key<ObjectEntry> object(NamespaceKey namespace, GroupKind kind, String name) {
        return objects(namespace.cluster(), kind).key(namespace.namespace() + "/" + name);
    }

    /** Those that are in the sums of a parent. */
    public static Range<AppRef> children(NamespaceKey namespace, AppRef parent) {
        return new Range<>("j/" + namespace + "/" + nameOf(parent) + "/", AppRef.class);
    }

    public static Key<FormerParent> formerParent(NamespaceKey namespace, AppRef child) {
        return new Key<>("F/" + namespace + "/" + nameOf(child), FormerParent.class);
    }

    /** The application that a name stands for. */
    public static Key<AppRef> alias(NamespaceKey namespace, AppRef alias) {
        return new Key<>("l/" + namespace + "/" + nameOf(alias), AppRef.class);
    }

    // Admission.

    /** By namespace and request. */
    public static Range<Decision> decisions(String cluster) {
        return new Range<>("x/" + cluster + "/", Decision.class);
    }

    public static Key<Decision> decision(NamespaceKey namespace, String request) {
        return decisions(namespace.cluster()).under(namespace.namespace()).key(request);
    }

    /** The namespaces whose refused pods are to be worked out again, the longest due first. */
    public static Range<String> dueReviews(String cluster) {
        return new Range<>("R/" + cluster + "/", String.class);
    }

    // Runs.

    /** By namespace, and the UID of the object. */
    public static Range<RunEntry> runs(String cluster) {
        return new Range<>("U/" + cluster + "/", RunEntry.class);
    }

    public static Key<RunEntry> run(NamespaceKey namespace, String uid) {
        return runs(namespace.cluster()).key(namespace.namespace() + "/" + uid);
    }

    /** Those that wait for a list of pods, in the order in which they were seen. */
    public static Range<EndedRun> endedRuns(String cluster) {
        return new Range<>("E/" + cluster + "/", EndedRun.class);
    }

    /** By the completion's id, when it was announced. */
    public static Range<Instant> announced(String cluster) {
        return new Range<>("D/" + cluster + "/", Instant.class);
    }

    // Spans.

    /** By namespace, application, type and thing. A thing's last span is under its name alone. */
    public static Range<StoredSpan> spans(String cluster) {
        return new Range<>("S/" + cluster + "/", StoredSpan.class);
    }

    /** Of one application, or of the things that are none's. */
    public static Range<StoredSpan> spans(NamespaceKey namespace, @Nullable AppRef application) {
        return new Range<>(
                "S/" + namespace + "/" + (application == null ? "" : nameOf(application)) + "/", StoredSpan.class);
    }

    /** By namespace, parent and child. */
    public static Range<TreeLink> links(String cluster) {
        return new Range<>("C/" + cluster + "/", TreeLink.class);
    }

    public static Range<TreeLink> links(NamespaceKey namespace, AppRef parent) {
        return links(namespace.cluster()).under(namespace.namespace() + "/" + nameOf(parent));
    }

    /** The sums of the open spans: by namespace, team and class of node. */
    public static Range<TeamShare> teamShares(String cluster) {
        return new Range<>("V/" + cluster + "/", TeamShare.class);
    }

    /** By namespace and application. */
    public static Range<Unsettled> unsettled(String cluster) {
        return new Range<>("X/" + cluster + "/", Unsettled.class);
    }

    public static Key<SpanSweep> spanSweep(String cluster) {
        return new Key<>("W/" + cluster, SpanSweep.class);
    }

    /** The topic has spans of another making until then, which the fold leaves alone. */
    public static Key<Instant> spansSince(String cluster) {
        return new Key<>("B/" + cluster, Instant.class);
    }

    public static Key<Upgraded> upgraded(String cluster) {
        return new Key<>("O/" + cluster, Upgraded.class);
    }

    /** What has been corrected and not yet announced. */
    public static Key<Correction> unannounced(String cluster) {
        return new Key<>("q/" + cluster, Correction.class);
    }

    // Parts of keys.

    public static String nameOf(AppRef application) {
        return application.name() + "/" + application.groupKind();
    }

    /** Text that sorts as the number does. */
    public static String ascending(long number) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, 15 - digits.length())) + digits;
    }

    public static String latestFirst(Instant time) {
        return descending(time.toEpochMilli());
    }

    public static String descending(long number) {
        return ascending(END_OF_TIME - number);
    }
}
