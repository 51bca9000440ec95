package io.podledger.aggregate.internal.commit;

import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.ledger.Stretch;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import java.time.Instant;

/** The keys of single entries within the ranges that {@link Keys} lays out, and the ranges that only the engine reads. */
public final class StoreKeys {
    private static final long END_OF_TIME = 999_999_999_999_999L;

    private StoreKeys() {}

    public static Key<NamespaceEntry> namespace(NamespaceKey namespace) {
        // No list of namespaces must come upon the book of the objects that are in none.
        return namespace.namespace().equals(Names.CLUSTER_SCOPE)
                ? new Key<>("N/" + namespace.cluster(), NamespaceEntry.class)
                : Keys.namespaces(namespace.cluster()).key(namespace.namespace());
    }

    public static Key<ApplicationEntry> application(NamespaceKey namespace, AppRef application) {
        return Keys.applications(namespace.cluster()).key(namespace.namespace() + "/" + nameOf(application));
    }

    public static Key<ObjectEntry> object(NamespaceKey namespace, GroupKind kind, String name) {
        return Keys.objects(namespace.cluster(), kind).key(namespace.namespace() + "/" + name);
    }

    /** Of every type. */
    public static Range<Account> accounts(String cluster) {
        return new Range<>("k/" + cluster + "/", Account.class);
    }

    /** From a row of {@link #accounts}. */
    public static Subject subjectOf(String row) {
        String[] parts = row.split("/", 2);
        return Subject.parse(Subject.Type.valueOf(parts[0]), parts[1]);
    }

    public static Key<Account> account(String cluster, Subject subject) {
        return Keys.accounts(cluster, subject.type()).key(subject.namespace() + "/" + subject.name());
    }

    /** When a kind that 0.1.0 did not follow was first listed. Of the time before, its figures are unknown. */
    public static Key<Instant> followedSince(String cluster, GroupKind kind) {
        return new Key<>("g/" + cluster + "/" + kind, Instant.class);
    }

    /** When the watch on a kind last resumed in some namespaces, and stayed stale in others. */
    public static Key<Instant> partlyResumedAt(String cluster, GroupKind kind) {
        return new Key<>("G/" + cluster + "/" + kind, Instant.class);
    }

    /** From then on, every application's figures are also kept by team and class of node. */
    public static Key<Instant> itemizedSince(String cluster) {
        return new Key<>("I/" + cluster, Instant.class);
    }

    /** All that have been a parent's children, for as long as their history is kept. */
    public static Range<AppRef> everChildren(NamespaceKey namespace, AppRef parent) {
        return new Range<>("J/" + namespace + "/" + nameOf(parent) + "/", AppRef.class);
    }

    /** Those that are in the sums of a parent. */
    public static Range<AppRef> children(NamespaceKey namespace, AppRef parent) {
        return new Range<>("j/" + namespace + "/" + nameOf(parent) + "/", AppRef.class);
    }

    /** The application that a name stands for. */
    public static Key<AppRef> alias(NamespaceKey namespace, AppRef alias) {
        return new Key<>("l/" + namespace + "/" + nameOf(alias), AppRef.class);
    }

    public static String nameOf(AppRef application) {
        return application.name() + "/" + application.groupKind();
    }

    /** An account's earlier pages, by the time at which each ended. */
    public static Range<Stretch> pages(String cluster, Subject subject) {
        return new Range<>(
                "h/" + cluster + "/" + subject.type() + "/" + subject.namespace() + "/" + subject.name() + "/",
                Stretch.class);
    }

    /** The earliest first. */
    public static Range<Timer> timers(String cluster, Timer.Queue queue) {
        return new Range<>("d/" + cluster + "/" + queue + "/", Timer.class);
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
