package io.podledger.aggregate.accounts;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Provisional;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.event.Event;
import io.podledger.model.output.Correction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Books what is found after a gap at the times when it happened, and announces that the past has changed. It must see an
 * event before {@link Accounts} does.
 */
public final class Corrections implements Projection {
    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final Set<AccountRow> backdated = new LinkedHashSet<>();

    /** What has been corrected and not yet announced. */
    private @Nullable Correction unannounced;

    /** False only spares a look at the store. */
    private boolean mayBeUnsettled = true;

    public Corrections(Namespaces namespaces) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        unannounced = cluster.commit.get(StoreKeys.unannounced(cluster.name));
    }

    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {

        for (Delta delta : deltas) {
            if (delta instanceof Delta.Backdated late) {
                heal(namespace, own(namespace, late.application()), healing -> healing.backdate(late));
            } else if (delta instanceof Delta.EndGuessed pod) {
                heal(namespace, own(namespace, pod.application()), healing -> healing.guess(pod));
            } else if (delta instanceof Delta.DeclarationEnded ended) {
                heal(namespace, own(namespace, ended.application()), healing -> healing.endDeclaration(ended));
            } else if (delta instanceof Delta.Reparented moved
                    && cluster.gaps.earliest().isPresent()) {
                heal(namespace, own(namespace, moved.application()), healing -> healing.reparent(moved));
            } else if (delta instanceof Delta.Reassigned moved
                    && cluster.gaps.earliest().isPresent()) {
                heal(namespace, own(namespace, moved.application()), healing -> healing.reassign(moved));
            } else if (delta instanceof Delta.Supplied node && node.since().isBefore(cluster.now())) {
                backdate(
                        AccountRow.ofNodes(namespace, node.difference().nodeClass()),
                        Accounts.figuresOf(node.difference()),
                        node.since(),
                        cluster.now());
                mayBeUnsettled = true;
            } else if (delta instanceof Delta.Relabelled moved) {
                cluster.gaps.earliest().ifPresent(gapSince -> noteFormerTeam(namespace, moved.from(), gapSince));
            }
        }
    }

    /** Settles the applications that were backdated, a few for each heartbeat, once no list of pods is under way. */
    public void settle() {
        if (!mayBeUnsettled || cluster.watch(GroupKind.POD).isReconciling()) {
            return;
        }
        Range<Subject> unsettled = StoreKeys.unsettled(cluster.name);
        List<Row<Subject>> rows = cluster.commit.rows(unsettled, null, Event.SWEEP_STEP);
        for (Row<Subject> row : rows) {
            NamespaceState namespace = namespaces.namespace(row.value().namespace());
            stored(row.value())
                    .ifPresent(stored -> new Healing(this, namespace, row.value(), stored, stored.gapSince()).settle());
            cluster.commit.delete(unsettled.key(row.name()));
        }
        mayBeUnsettled = rows.size() == Event.SWEEP_STEP;
        if (!mayBeUnsettled && unannounced != null) {
            cluster.announce(new Correction(
                    Correction.Cause.GAP, unannounced.since(), unannounced.until(), cluster.now(), null, null));
            cluster.commit.delete(StoreKeys.unannounced(cluster.name));
            unannounced = null;
        }
    }

    /** Must be called before each commit, and before the clock is set back. */
    public void writeSegments() {
        backdated.forEach(AccountRow::settled);
        backdated.clear();
    }

    /** Whether the gap that is going on, or has just ended, has touched the account. */
    public boolean hasTouched(Subject account) {
        return current(account).isPresent();
    }

    public Optional<Provisional> stored(Subject account) {
        return Optional.ofNullable(cluster.commit.get(StoreKeys.provisional(cluster.name, account)));
    }

    /** With what has been found in the gap so far. */
    Instant startOfRun(AccountRow account, Account.Meter meter) {
        return current(account.subject)
                .map(Provisional::backdatedTo)
                .filter(meter.since()::isAfter)
                .orElse(meter.since());
    }

    /** Returns when the run before it ended, if that was in the gap too. */
    public @Nullable Instant endRun(NamespaceState namespace, Subject account, Instant at) {
        Instant previous = current(account).map(Provisional::runEndedAt).orElse(null);
        heal(namespace, account, healing -> healing.endRun(at));
        if (account.type() == Subject.Type.TREE) {
            // The guesses about its own pods are kept with its own account.
            heal(namespace, own(namespace, account.application()), healing -> healing.endRun(at));
        }
        return previous;
    }

    /** A run has ended outside any gap. The next may reach back to what is stored, which knows nothing of this run. */
    public void forget(Subject account) {
        if (stored(account).isPresent()) {
            cluster.commit.delete(StoreKeys.provisional(cluster.name, account));
        }
    }

    /** No report shows a tree's account, so this is not announced. */
    void backdateTree(NamespaceState namespace, AppRef parent, Amount held, Instant since, Instant until) {
        if (since.isBefore(until) && !held.isEmpty()) {
            AccountRow tree = AccountRow.ofTree(namespace, parent);
            heal(namespace, tree.subject, healing -> healing.noteBackdatedTo(since));
            tree.backdate(Figures.ofPods(held, Amount.NONE), since, until);
            backdated.add(tree);
        }
    }

    private static Subject own(NamespaceState namespace, AppRef application) {
        return AccountRow.metered(namespace, application, false);
    }

    private void heal(NamespaceState namespace, Subject account, Consumer<Healing> change) {
        String name = StoreKeys.nameOf(account);
        Key<Provisional> key = StoreKeys.provisional(cluster.name, account);
        Optional<Provisional> stored = current(account);
        var healing = new Healing(
                this,
                namespace,
                account,
                stored.orElse(null),
                cluster.gaps.earliest().orElse(cluster.now()));
        change.accept(healing);
        cluster.commit.put(key, healing.stored());
        cluster.commit.put(StoreKeys.unsettled(cluster.name).key(name), account);
        mayBeUnsettled = true;
        if (stored.isEmpty()) {
            cluster.timers.expireLater(key);
        }
    }

    void backdate(AccountRow account, Figures figures, Instant since, Instant until) {
        if (since.isBefore(until) && !figures.equals(Figures.NONE)) {
            account.backdate(figures, since, until);
            backdated.add(account);
            unannounced = new Correction(
                    Correction.Cause.GAP,
                    unannounced == null ? since : Instants.earlier(since, unannounced.since()),
                    unannounced == null ? until : Instants.later(until, unannounced.until()),
                    cluster.now(),
                    null,
                    null);
            cluster.commit.put(StoreKeys.unannounced(cluster.name), unannounced);
        }
    }

    List<Provisional.Former> formerTeams(NamespaceState namespace) {
        Provisional.Labels labels = cluster.commit.get(StoreKeys.formerTeams(namespace.name));
        return labels == null ? List.of() : labels.formerTeams();
    }

    /** A gap's last moments may touch an account, which then stays the gap's until it has been settled. */
    private Optional<Provisional> current(Subject account) {
        if (mayBeUnsettled
                && cluster.commit.get(StoreKeys.unsettled(cluster.name).key(StoreKeys.nameOf(account))) != null) {
            return stored(account);
        }
        return cluster.gaps
                .earliest()
                .flatMap(gapSince ->
                        stored(account).filter(stored -> stored.touchedAt().isAfter(gapSince)));
    }

    private void noteFormerTeam(NamespaceState namespace, @Nullable String team, Instant gapSince) {
        var former = new ArrayList<>(formerTeams(namespace));
        former.removeIf(earlier -> !earlier.until().isAfter(gapSince));
        former.add(new Provisional.Former(cluster.now(), null, team));
        cluster.commit.put(StoreKeys.formerTeams(namespace.name), new Provisional.Labels(former));
        cluster.timers.expireLater(StoreKeys.formerTeams(namespace.name));
    }
}
