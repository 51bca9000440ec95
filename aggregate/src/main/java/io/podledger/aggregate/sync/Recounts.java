package io.podledger.aggregate.sync;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.RecountRound;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.Names;
import io.podledger.model.amount.Figures;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** After each full sync, has every namespace recounted from its objects, a few for each event. */
public final class Recounts {

    private static final int NAMESPACES_AT_ONCE = 32;

    private final ClusterState cluster;
    private RecountRound round;

    Recounts(ClusterState cluster) {
        this.cluster = cluster;
        round = requireNonNullElse(
                cluster.commit.get(StoreKeys.recountRound(cluster.name)),
                new RecountRound(Map.of(), null, null, null, false));
    }

    void listed(GroupKind kind, Watch.OpenList list) {
        var lists = new TreeMap<>(round.lists());
        lists.put(kind, list);
        // The first sync has begun from nothing.
        set(
                kind.equals(GroupKind.POD) && cluster.isSynced()
                        ? new RecountRound(lists, round.soundSince(), cluster.now(), null, false)
                        : new RecountRound(
                                lists, round.soundSince(), round.begun(), round.cursor(), round.inAccounts()));
    }

    public interface Recounter {
        /** Returns how many objects it has read. Suspicion makes it read all the namespace's accounts too. */
        int recount(String namespace, boolean suspect);
    }

    public void advance(Recounter recounter) {
        if (round.begun() == null || cluster.entry().watches().values().stream().anyMatch(Watch::isReconciling)) {
            return;
        }
        if (round.inAccounts()) {
            checkAccounts(recounter);
            return;
        }
        List<Row<NamespaceEntry>> next =
                cluster.commit.rows(StoreKeys.namespaces(cluster.name), round.cursor(), NAMESPACES_AT_ONCE);
        String cursor = round.cursor();
        int budget = Event.SWEEP_STEP;
        Iterator<Row<NamespaceEntry>> left = next.iterator();
        while (budget > 0 && left.hasNext()) {
            cursor = left.next().name();
            budget -= 1 + recounter.recount(cursor, false);
        }
        boolean done = !left.hasNext() && next.size() < NAMESPACES_AT_ONCE;
        set(new RecountRound(round.lists(), round.soundSince(), round.begun(), done ? null : cursor, done));
        if (done) {
            recounter.recount(Names.CLUSTER_SCOPE, false);
            if (cluster.isDetailed() && cluster.commit.get(StoreKeys.itemizedSince(cluster.name)) == null) {
                cluster.commit.put(StoreKeys.itemizedSince(cluster.name), cluster.now());
            }
            checkAccounts(recounter);
        }
    }

    /** There is one for each application of the last hundred days, which is too many to read with its namespace. */
    private void checkAccounts(Recounter recounter) {
        List<Row<Account>> rows =
                cluster.commit.rows(StoreKeys.accounts(cluster.name), round.cursor(), Event.SWEEP_STEP);
        var running = new LinkedHashMap<Subject, Figures>();
        for (Row<Account> row : rows) {
            Subject account = StoreKeys.subjectOf(row.name());
            if ((account.type() == Subject.Type.APPLICATION || account.type() == Subject.Type.SHARE)
                    && !row.value().figures().equals(Figures.NONE)) {
                running.merge(
                        new Subject(account.type(), account.namespace(), StoreKeys.nameOf(account.application())),
                        row.value().figures(),
                        Figures::plus);
            }
        }
        running.entrySet().stream()
                .filter(sum -> isStray(sum.getKey(), sum.getValue()))
                .map(sum -> sum.getKey().namespace())
                .distinct()
                .toList()
                .forEach(namespace -> recounter.recount(namespace, true));
        set(
                rows.size() < Event.SWEEP_STEP
                        ? new RecountRound(round.lists(), round.begun(), null, null, false)
                        : new RecountRound(
                                round.lists(),
                                round.soundSince(),
                                round.begun(),
                                rows.get(rows.size() - 1).name(),
                                true));
    }

    /** The shares of an application may have been read only in part. */
    private boolean isStray(Subject accounts, Figures read) {
        ApplicationEntry application = cluster.commit.get(
                StoreKeys.applications(cluster.name).under(accounts.namespace()).key(accounts.name()));
        return application == null
                || (accounts.type() == Subject.Type.SHARE
                        && !read.equals(application.figures())
                        && !cluster
                                .commit
                                .rows(StoreKeys.accounts(cluster.name, Subject.Type.SHARE)
                                        .under(accounts.namespace())
                                        .under(accounts.name()))
                                .stream()
                                .map(row -> row.value().figures())
                                .reduce(Figures.NONE, Figures::plus)
                                .equals(application.figures()));
    }

    /** Whether a list that should have had it lacked it, and yet no sweep has removed it: it has come back from an old copy of the store. */
    public boolean isLeftOver(ObjectEntry entry) {
        Watch.OpenList list = round.lists().get(entry.object().kind());
        return list != null
                && entry.touched() < list.offset()
                && (list.namespaces() == null
                        || list.namespaces().contains(entry.object().meta().namespace()))
                && !cluster.watch(entry.object().kind()).isReconciling();
    }

    /** A sum that is found wrong may have been so since then. */
    public Instant soundSince() {
        return Instants.earlier(requireNonNullElse(round.soundSince(), cluster.progress.knownSince()), cluster.now());
    }

    private void set(RecountRound changed) {
        round = changed;
        cluster.commit.put(StoreKeys.recountRound(cluster.name), changed);
    }
}
