package io.podledger.aggregate.store;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.PodTrail;
import io.podledger.aggregate.store.account.Provisional;
import io.podledger.aggregate.store.account.QuotaTerms;
import io.podledger.aggregate.store.account.Segment;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ClusterWarnings;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.aggregate.store.entry.EndedRun;
import io.podledger.aggregate.store.entry.FormerParent;
import io.podledger.aggregate.store.entry.LabelChange;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.RecountRound;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.store.entry.WatchScope;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Correction;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The layout of the ledger's store: all its keys and ranges. Each family has a letter of its own, which is part of the format. */
public final class StoreKeys {
    private static final long END_OF_TIME = 999_999_999_999_999L;

    private StoreKeys() {}

    public static Key<StoreHeader> header() {
        return new Key<>("m/header", StoreHeader.class);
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

    // Runs that have ended.

    /** Those that wait for a list of pods, in the order in which they were seen. */
    public static Range<EndedRun> endedRuns(String cluster) {
        return new Range<>("w/" + cluster + "/", EndedRun.class);
    }

    /** By id. */
    public static Range<Completion> completions(String cluster) {
        return new Range<>("f/" + cluster + "/", Completion.class);
    }

    /** The ids of the completions of one namespace, or of all, the latest first. */
    public static Range<String> completionIndex(String cluster, @Nullable String namespace) {
        return new Range<>("i/" + cluster + "/" + requireNonNullElse(namespace, "") + "/", String.class);
    }

    // The accounts of the past.

    /** Of every type. */
    public static Range<Account> accounts(String cluster) {
        return new Range<>("k/" + cluster + "/", Account.class);
    }

    /** By namespace and name. */
    public static Range<Account> accounts(String cluster, Subject.Type type) {
        return new Range<>("k/" + cluster + "/" + type + "/", Account.class);
    }

    public static Key<Account> account(String cluster, Subject subject) {
        return accounts(cluster, subject.type()).key(subject.namespace() + "/" + subject.name());
    }

    /** From a row of the accounts of every type. */
    public static Subject subjectOf(String row) {
        String[] parts = row.split("/", 2);
        return Subject.parse(Subject.Type.valueOf(parts[0]), parts[1]);
    }

    /** An account's earlier segments, by the time at which each ended. */
    public static Range<Segment> segments(String cluster, Subject subject) {
        return new Range<>(
                "h/" + cluster + "/" + subject.type() + "/" + subject.namespace() + "/" + subject.name() + "/",
                Segment.class);
    }

    /** By name, and then the latest first. */
    public static Range<QuotaTerms> quotaTerms(NamespaceKey namespace) {
        return new Range<>("Q/" + namespace + "/", QuotaTerms.class);
    }

    /** All that have been a parent's children, for as long as their history is kept. */
    public static Range<AppRef> everChildren(NamespaceKey namespace, AppRef parent) {
        return new Range<>("J/" + namespace + "/" + nameOf(parent) + "/", AppRef.class);
    }

    /** From then on, every application's figures are also kept by team and class of node. */
    public static Key<Instant> itemizedSince(String cluster) {
        return new Key<>("I/" + cluster, Instant.class);
    }

    public static Key<PodTrail> podTrail(NamespaceKey namespace, String uid) {
        return new Key<>("P/" + namespace + "/" + uid, PodTrail.class);
    }

    /** The last account that has followed a clock that was set back, while others have yet to. */
    public static Key<String> rewindCursor(String cluster) {
        return new Key<>("z/" + cluster, String.class);
    }

    public static Key<Provisional> provisional(String cluster, Subject account) {
        return new Key<>("u/" + cluster + "/" + nameOf(account), Provisional.class);
    }

    /** The accounts that have been backdated since they were last settled. */
    public static Range<Subject> unsettled(String cluster) {
        return new Range<>("p/" + cluster + "/", Subject.class);
    }

    public static Key<Provisional.Labels> formerTeams(NamespaceKey namespace) {
        return new Key<>("v/" + namespace, Provisional.Labels.class);
    }

    /** What has been corrected and not yet announced. */
    public static Key<Correction> unannounced(String cluster) {
        return new Key<>("q/" + cluster, Correction.class);
    }

    // Parts of keys.

    public static String nameOf(AppRef application) {
        return application.name() + "/" + application.groupKind();
    }

    public static String nameOf(Subject account) {
        return account.namespace() + "/" + account.name() + "/" + account.type();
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
