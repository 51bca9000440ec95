package io.podledger.migration.schema1;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.codec.Encoded;
import io.podledger.model.amount.Figures;
import io.podledger.model.output.Completion;
import java.time.Instant;

/** The keys of schema 1 that schema 2 has no more, and those that the upgrade itself uses. */
final class OldKeys {

    /** The letters of the families that are deleted at the end. */
    static final String DROPPED = "khQJIPzupvfiw";

    private OldKeys() {}

    /** By type, namespace and name. */
    static Range<Account> accounts(String cluster) {
        return new Range<>("k/" + cluster + "/", Account.class);
    }

    /** An account's earlier segments, by the time at which each ended. */
    static Range<Account.Segment> segments(String cluster, Subject subject) {
        return new Range<>("h/" + cluster + "/" + subject.row() + "/", Account.Segment.class);
    }

    /** By namespace and name, and then the latest first. */
    static Range<OldEntries.QuotaTerms> quotaTerms(String cluster) {
        return new Range<>("Q/" + cluster + "/", OldEntries.QuotaTerms.class);
    }

    /** From then on, every application's figures were also kept by team and class of node. */
    static Key<Instant> itemizedSince(String cluster) {
        return new Key<>("I/" + cluster, Instant.class);
    }

    static Range<Completion> completions(String cluster) {
        return new Range<>("f/" + cluster + "/", Completion.class);
    }

    static Range<OldEntries.WaitingRun> waitingRuns(String cluster) {
        return new Range<>("w/" + cluster + "/", OldEntries.WaitingRun.class);
    }

    static Range<OldEntries.Expiry> expiries(String cluster) {
        return new Range<>("d/" + cluster + "/EXPIRY/", OldEntries.Expiry.class);
    }

    /** All of a family, unread. */
    static Range<Encoded> family(char letter) {
        return new Range<>(letter + "/", Encoded.class);
    }

    /** By account and time: the changes in what an account had beyond those that have become spans. */
    static Range<Figures> remainders(String cluster) {
        return new Range<>("Y/" + cluster + "/", Figures.class);
    }

    static Key<UpgradeState> state() {
        return new Key<>(StoreKeys.UPGRADE, UpgradeState.class);
    }
}
