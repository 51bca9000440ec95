package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.output.Completion;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The layout of the store. */
public final class Keys {
    public static final Range<ClusterEntry> CLUSTERS = new Range<>("c/", ClusterEntry.class);

    private static final long END_OF_TIME = 999_999_999_999_999L;

    private Keys() {}

    public static Key<Tally> tally(String cluster) {
        return new Key<>("t/" + cluster, Tally.class);
    }

    /** By name. */
    public static Range<NamespaceEntry> namespaces(String cluster) {
        return new Range<>("n/" + cluster + "/", NamespaceEntry.class);
    }

    /** By namespace, name and kind. */
    public static Range<ApplicationEntry> applications(String cluster) {
        return new Range<>("a/" + cluster + "/", ApplicationEntry.class);
    }

    static Key<ApplicationEntry> application(String cluster, String namespace, AppRef application) {
        return applications(cluster).key(namespace + "/" + application.name() + "/" + application.groupKind());
    }

    /** By namespace and name. */
    public static Range<ObjectEntry> objects(String cluster, GroupKind kind) {
        return new Range<>("o/" + cluster + "/" + kind + "/", ObjectEntry.class);
    }

    static Key<ObjectEntry> object(String cluster, GroupKind kind, String namespace, String name) {
        return objects(cluster, kind).key(namespace + "/" + name);
    }

    /** By id. */
    public static Range<Completion> completions(String cluster) {
        return new Range<>("f/" + cluster + "/", Completion.class);
    }

    /** The ids of the completions of one namespace, or of all, the latest first. */
    public static Range<String> completionIndex(String cluster, @Nullable String namespace) {
        return new Range<>("i/" + cluster + "/" + requireNonNullElse(namespace, "") + "/", String.class);
    }

    /** Completions that wait for a list of pods, in the order in which they were seen. */
    static Range<Completions.Ended> waiting(String cluster) {
        return new Range<>("w/" + cluster + "/", Completions.Ended.class);
    }

    /** The earliest first. It is empty while the namespaces watched have never changed. */
    public static Range<Watched> watched(String cluster) {
        return new Range<>("s/" + cluster + "/", Watched.class);
    }

    /** By their end, the latest first. */
    public static Range<BlindInterval> blindIntervals(String cluster) {
        return new Range<>("b/" + cluster + "/", BlindInterval.class);
    }

    /** By namespace and name. */
    public static Range<Account> accounts(String cluster, Subject.Type type) {
        return new Range<>("k/" + cluster + "/" + type + "/", Account.class);
    }

    static Key<Account> account(String cluster, Subject subject) {
        return accounts(cluster, subject.type()).key(subject.namespace() + "/" + subject.name());
    }

    /** An account's earlier stretches, by the time at which each ended. */
    static Range<Stretch> stretches(String cluster, Subject subject) {
        return new Range<>(
                "h/" + cluster + "/" + subject.type() + "/" + subject.namespace() + "/" + subject.name() + "/",
                Stretch.class);
    }

    /** The earliest first. */
    static Range<Timer> timers(String cluster, Timer.Queue queue) {
        return new Range<>("d/" + cluster + "/" + queue + "/", Timer.class);
    }

    /** Text that sorts as the number does. */
    static String ascending(long number) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, 15 - digits.length())) + digits;
    }

    static String latestFirst(Instant time) {
        return ascending(END_OF_TIME - time.toEpochMilli());
    }
}
