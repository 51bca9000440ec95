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

/** A pod, and the class of the node that it is on. */
@Stored("name uid nodeClass")
public record PodRef(String name, String uid, @Nullable String nodeClass) {
        public PodRef on(@Nullable String other) {
            return new PodRef(name, uid, other);
        }
    }
