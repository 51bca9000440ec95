package io.podledger.aggregate.ledger;

import io.podledger.model.Stored;
import java.util.List;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.output.Figures;
import io.podledger.model.internal.kind.Supply;
import io.podledger.model.AppRef;
import io.podledger.model.Amount;
import io.podledger.aggregate.ledger.ApplicationEntry;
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

/**
     * Whose a change is.
     *
     * @param inherited its object names no team, so it goes by its application's; or, unless it is itemized, by the namespace's label
     * @param itemized its namespace has accounts for each team's share of an application, and for each class of node
     */
    @Stored("name inherited itemized")
public record TeamRef(@Nullable String name, boolean inherited, boolean itemized) {
        /** The same way of belonging, to another team. */
        public TeamRef as(@Nullable String other) {
            return new TeamRef(other, inherited, itemized);
        }
    }
