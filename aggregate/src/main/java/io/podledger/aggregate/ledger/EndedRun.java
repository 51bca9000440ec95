package io.podledger.aggregate.ledger;

import io.podledger.model.Stored;
import io.podledger.aggregate.internal.projection.MeterReading;
import java.util.List;
import java.util.ArrayList;
import java.math.BigDecimal;
import io.podledger.model.output.Consumption;
import io.podledger.model.output.Completion;
import io.podledger.model.internal.profile.Profile;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Event;
import io.podledger.model.Topic;
import io.podledger.model.GroupKind;
import io.podledger.model.AppRef;
import io.podledger.model.Amount;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.ledger.Watch;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.books.RunProfile;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.ApplicationBook;
import io.podledger.aggregate.internal.books.RunEnd;
import java.util.function.Consumer;
import io.podledger.model.rules.RunStatus.Stage;
import io.podledger.model.rules.RunStatus.Rerun;
import io.podledger.model.rules.Ids;
import io.podledger.model.output.Completion.Outcome;
import io.podledger.model.Names;
import io.podledger.aggregate.ledger.Run;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNull;
import io.podledger.model.rules.RunStatus;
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
