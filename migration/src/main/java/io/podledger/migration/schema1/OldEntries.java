package io.podledger.migration.schema1;

import io.podledger.aggregate.store.entry.RunEnd;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.kinds.spi.Ids;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.QuotaFacts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The other stored records that schema 2 has no more. */
final class OldEntries {

    private OldEntries() {}

    /** A quota's limits from one time on; absent once it is deleted. Of what it had used, it has only the keys. */
    @Stored("name since quota counted")
    record QuotaTerms(String name, Instant since, @Nullable QuotaFacts quota, List<String> counted) {}

    /** A run that had ended, and waited for a list. */
    @Stored("namespace uid application parent end pods reading at unsettled created profile")
    record WaitingRun(
            String namespace,
            String uid,
            AppRef application,
            @Nullable AppRef parent,
            RunEnd end,
            Ids pods,
            Reading reading,
            Instant at,
            @Nullable InGap unsettled,
            @Nullable Instant created,
            @Nullable RunProfile profile) {}

    @Stored("since milliseconds peak")
    record Reading(Instant since, Amount milliseconds, Amount peak) {}

    @Stored("meter previousEnd until")
    record InGap(Account.@Nullable RunMeter meter, @Nullable Instant previousEnd, Instant until) {}

    /** A timer of the queue for expiry. */
    sealed interface Expiry {

        @Stored(tag = "Expire", value = "due keys")
        record OfKeys(Instant due, List<String> keys) implements Expiry {}

        @Stored(tag = "Prune", value = "due account endedBefore")
        record OfAccount(Instant due, Subject account, Instant endedBefore) implements Expiry {}
    }
}
