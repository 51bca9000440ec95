package io.podledger.aggregate.spans;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ClusterWarnings;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.SpanSweep;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.event.Event;
import io.podledger.model.span.ControlRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The projection that publishes the past. It must follow the namespace's totals. */
public final class Spans implements Projection {

    /** How late news of a live watch can be, with room to spare. */
    private static final Duration LATENESS = Duration.ofMinutes(2);

    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final Revisions revisions;
    private final HeldSpans held;
    private final DeclaredSpans declared;
    private final QuotaSpans quotas;
    private final UsedSpans used;
    private final Reattribution reattribution;
    private final SpanCheck check;
    private final SpanSweeper sweeper;

    public Spans(Namespaces namespaces) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        var store = new SpanStore(namespaces);
        revisions = new Revisions(cluster);
        held = new HeldSpans(cluster, store, revisions);
        declared = new DeclaredSpans(cluster, store, revisions);
        quotas = new QuotaSpans(cluster, store);
        used = new UsedSpans(cluster, store);
        reattribution = new Reattribution(cluster, store, revisions);
        check = new SpanCheck(store, held, declared);
        sweeper = new SpanSweeper(namespaces, store);
    }

    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {
        // First, since what the event begins has its owners already.
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Reattributed change) {
                reattribution.apply(namespace, change);
            }
        }
        ApplicationState dated = null;
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Held change) {
                held.apply(namespace, change);
            } else if (delta instanceof Delta.Supplied change) {
                held.apply(namespace, change);
            } else if (delta instanceof Delta.Declares change) {
                declared.apply(change);
            } else if (delta instanceof Delta.DeclaredBefore late) {
                declared.apply(late);
                dated = late.application();
            } else if (delta instanceof Delta.DeclarationEnded ended) {
                declared.apply(namespace, ended);
                dated = namespace.application(ended.application());
            } else if (delta instanceof Delta.QuotaRemoved quota) {
                quotas.remove(namespace, quota.name());
            } else if (delta instanceof Delta.Recounted recounted) {
                check.run(namespace, recounted.present());
            }
        }
        if (dated != null) {
            declared.follow(dated);
        }
        if (before != null && !before.quotas().isEmpty()) {
            before.quotas().keySet().stream()
                    .filter(name -> !namespace.quotas().containsKey(name))
                    .forEach(name -> quotas.remove(namespace, name));
        }
        quotas.follow(namespace);
    }

    @Override
    public void afterEvent() {
        sweeper.advance();
    }

    public void publishUse(Event.Used event) {
        used.publish(event);
    }

    /** A run has ended in a gap. */
    public void endGuesses(NamespaceState namespace, RunEntry run) {
        held.endGuesses(namespace, run);
    }

    /** Follows up what late news has changed, once no list of pods is under way, and then moves the watermark. */
    public void onHeartbeat() {
        if (cluster.watch(GroupKind.POD).isReconciling()
                || !revisions.settle(one -> declared.rework(
                        namespaces.namespace(one.namespace()).application(one.application()),
                        Instants.earlier(one.since(), cluster.now())))) {
            return;
        }
        if (cluster.isSynced() && cluster.progress.waitingCompletions == 0) {
            cluster.progress.finalizeBefore(
                    cluster.entry().isRetired() ? cluster.now() : cluster.gaps.settledBefore(LATENESS));
            sweeper.beginIfDue();
        }
    }

    public void clockWasSetBack() {
        sweeper.clockWasSetBack();
    }

    /** Ends a commit in which the cluster has had events. */
    public void publishWatermark() {
        if (cluster.coverageDue) {
            cluster.commit.publish(coverageOf(cluster.commit, cluster.name));
            cluster.coverageDue = false;
        }

        cluster.commit.publish(cluster.progress.watermark(cluster.position().partition()));
    }

    /** For a new cluster. Nothing is older than it, so its first sync need not be swept. */
    public static void begin(Commit commit, String cluster, Instant start) {
        commit.put(StoreKeys.spanSweep(cluster), new SpanSweep(start, SpanSweep.Phase.DONE, null, false));
    }

    /** Of a cluster that the store has. */
    public static ControlRecord.Coverage coverageOf(StoreReader store, String cluster) {
        ClusterEntry entry = requireNonNull(store.get(StoreKeys.clusters().key(cluster)));
        var followed = new TreeMap<GroupKind, Instant>();
        for (GroupKind kind : Kinds.with(Trait.SUPPLIES, Trait.CLAIM)) {
            Optional.ofNullable(store.get(StoreKeys.followedSince(cluster, kind)))
                    .ifPresent(since -> followed.put(kind, since));
        }
        return new ControlRecord.Coverage(
                cluster,
                entry.source(),
                entry.phase() == ClusterEntry.Phase.OPEN
                        ? requireNonNull(store.get(StoreKeys.progress(cluster))).opened()
                        : null,
                entry.watches(requireNonNullElse(store.get(StoreKeys.warnings(cluster)), ClusterWarnings.NONE)),
                store.rows(StoreKeys.watched(cluster)).stream().map(Row::value).toList(),
                followed,
                store.rows(StoreKeys.labelChanges(cluster)).stream()
                        .map(Row::value)
                        .toList(),
                store.get(StoreKeys.upgraded(cluster)));
    }
}
