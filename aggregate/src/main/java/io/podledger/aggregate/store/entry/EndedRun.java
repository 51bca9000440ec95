package io.podledger.aggregate.store.entry;

import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.MeterReading;
import io.podledger.kinds.spi.Ids;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A run that has ended. It becomes a completion when the totals that it reports are in. */
@Stored("namespace uid application parent end pods reading at unsettled created profile")
public record EndedRun(
        String namespace,
        String uid,
        AppRef application,
        @Nullable AppRef parent,
        RunEnd end,
        Ids pods,
        MeterReading reading,
        Instant at,
        @Nullable Unsettled unsettled,
        @Nullable Instant created,
        @Nullable RunProfile profile) {

    public boolean hasTree() {
        return profile != null && profile.hasTree();
    }

    /** A run that a gap has touched, whose meter is read again when it is announced. */
    @Stored("meter previousEnd until")
    public record Unsettled(
            Account.@Nullable Meter meter, @Nullable Instant previousEnd, Instant until) {
        /** All its time has been announced as its namesake's. */
        public boolean isHidden() {
            return previousEnd != null && until.isBefore(previousEnd);
        }
    }
}
