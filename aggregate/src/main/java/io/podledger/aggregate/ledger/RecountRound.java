package io.podledger.aggregate.ledger;

import io.podledger.model.Stored;
import java.util.TreeMap;
import java.util.Map;
import java.util.List;
import java.util.LinkedHashMap;
import java.util.Iterator;
import io.podledger.model.output.Figures;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.event.Event;
import io.podledger.model.GroupKind;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.ledger.Watch;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.internal.commit.StoreKeys;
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
     * How far the recount of a cluster's namespaces has come.
     *
     * @param lists the last whole list of each kind
     * @param soundSince the last round that finished began then, so all sums were right at some time after it
     * @param begun when the round that is going on began
     * @param cursor the last namespace that it has recounted, or the last account that it has looked at
     * @param inAccounts the namespaces are done, and it looks for accounts that are still running with no application
     */
    @Stored("lists soundSince begun cursor inAccounts")
public record RecountRound(
            Map<GroupKind, Watch.OpenList> lists,
            @Nullable Instant soundSince,
            @Nullable Instant begun,
            @Nullable String cursor,
            boolean inAccounts) {}
