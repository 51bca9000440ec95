package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.model.GroupKind;
import io.podledger.model.output.Completion;
import org.jspecify.annotations.Nullable;

/** The ranges of the store that queries read. */
public final class Keys {
    public static final Range<ClusterEntry> CLUSTERS = new Range<>("c/", ClusterEntry.class);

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

    /** By namespace and name. */
    public static Range<ObjectEntry> objects(String cluster, GroupKind kind) {
        return new Range<>("o/" + cluster + "/" + kind + "/", ObjectEntry.class);
    }

    /** By id. */
    public static Range<Completion> completions(String cluster) {
        return new Range<>("f/" + cluster + "/", Completion.class);
    }

    /** The ids of the completions of one namespace, or of all, the latest first. */
    public static Range<String> completionIndex(String cluster, @Nullable String namespace) {
        return new Range<>("i/" + cluster + "/" + requireNonNullElse(namespace, "") + "/", String.class);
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
}
