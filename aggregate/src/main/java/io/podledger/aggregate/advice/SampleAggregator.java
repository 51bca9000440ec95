package io.podledger.aggregate.advice;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.kinds.autoscaler.Vpa;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.kinds.autoscaler.Workloads;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.output.Recommendation;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Folds one partition's samples. Like the ledger it reads no clock: its time is that of the polls. */
public final class SampleAggregator {
    /** An OOM kill that is older than this when it is seen is passed over. */
    static final Duration OOM_NEWS = Duration.ofDays(1);

    private static final Duration HISTORY = Duration.ofDays(8);

    /** The most entries of each sort that the end of a poll looks over. */
    private static final int SWEEP_STEP = 1000;

    /** The VPAs of the namespace whose batches are coming in, so that they are read once for each poll. */
    private record Policies(NamespaceKey namespace, Instant polledAt, Map<String, List<Vpa>> byTargetName) {}

    private final Store store;
    private final StoreReader ledger;
    private final Shard shard;
    private final Outputs outputs;
    private @Nullable Policies policies;

    public SampleAggregator(Store store, StoreReader ledger, Shard shard, Outputs outputs) {
        this.store = store;
        this.ledger = ledger;
        this.shard = shard;
        this.outputs = outputs;
    }

    /** Throws ProblemException, having changed nothing, for a record that does not belong here. */
    public void apply(Sampling record) {
        if (record instanceof Sampling.Batch batch) {
            if (shard.partitioner().applyAsInt(batch.key()) != shard.partition()) {
                throw new ProblemException("key", "belongs on another partition");
            }
            apply(batch);
        } else if (record instanceof Sampling.Seed seed) {
            if (shard.partitioner().applyAsInt(seed.key()) != shard.partition()) {
                throw new ProblemException("key", "belongs on another partition");
            }
            new Learner(store, new NamespaceKey(seed.cluster(), seed.namespace()), seed.workload()).takeOver(seed);
        } else if (record instanceof Sampling.Poll poll) {
            apply(poll);
        }
    }

    /** OOM kills come from the events: an executor is often gone before the next poll. */
    public void observe(Event event) {
        if (event instanceof Event.Seen seen
                && seen.object().facts() instanceof PodFacts pod
                && !pod.oomKills().isEmpty()) {
            var namespace = new NamespaceKey(seen.cluster(), seen.namespace());
            Meta meta = seen.object().meta();
            AppRef workload = Workloads.of(meta, pod.spec(), objects(namespace));
            forgetAnEarlierNamespaces(namespace, workload);
            new Learner(store, namespace, workload).learnOomKills(meta, pod, seen.observedAt());
        }
    }

    private void apply(Sampling.Batch batch) {
        var namespace = new NamespaceKey(batch.cluster(), batch.namespace());
        Key<NamespaceUse> key = SampleKeys.namespaces(batch.cluster()).key(batch.namespace());
        batch.pods().stream()
                .map(Use::of)
                .reduce(Use::plus)
                .ifPresent(use -> store.put(key, NamespaceUse.after(store.get(key), batch, use)));
        forgetAnEarlierNamespaces(namespace, batch.workload());
        WorkloadEntry entry = new Learner(store, namespace, batch.workload()).learn(batch, objects(namespace));
        if (entry.podsPolled() == batch.workloadPods()) {
            advise(namespace, entry, batch.polledAt());
        }
    }

    /** What was learned under the same names, before the namespace was made again, is another tenant's. */
    private void forgetAnEarlierNamespaces(NamespaceKey namespace, AppRef workload) {
        Key<WorkloadEntry> key = SampleKeys.workload(namespace, workload);
        objects(namespace)
                .createdAt()
                .filter(created -> Stream.ofNullable(store.get(key))
                        .flatMap(entry -> entry.containers().values().stream())
                        .map(WorkloadEntry.Line::touchedAt)
                        .max(Comparator.naturalOrder())
                        .filter(created::isAfter)
                        .isPresent())
                .ifPresent(created -> store.delete(key));
    }

    private void apply(Sampling.Poll poll) {
        String cluster = poll.cluster();
        PollEntry before = store.get(SampleKeys.poll(cluster));
        boolean asked = poll.state() != Sampling.State.UNREACHABLE;
        Instant wholeAt = asked ? poll.polledAt() : before == null ? Instant.EPOCH : before.wholeAt();
        var cursors = new TreeMap<>(before == null ? Map.<String, String>of() : before.cursors());
        Instant now = poll.state() == Sampling.State.RETIRED
                ? poll.polledAt().plus(HISTORY.multipliedBy(2))
                : poll.polledAt();
        sweep(store, SampleKeys.namespaces(cluster), cursors, (namespace, row) -> {
            if (row.value().growing().at().plus(PodSample.LIFETIME).isBefore(now)) {
                store.delete(SampleKeys.namespaces(cluster).key(row.name()));
            }
        });
        sweep(
                store,
                SampleKeys.pods(cluster),
                cursors,
                (namespace, row) -> sweepPod(new NamespaceKey(cluster, namespace), row, now));
        sweep(
                store,
                SampleKeys.workloads(cluster),
                cursors,
                (namespace, row) -> sweepWorkload(new NamespaceKey(cluster, namespace), row.value(), now));
        sweep(ledger, StoreKeys.objects(cluster, GroupKind.VPA), cursors, (namespace, row) -> {
            var key = new NamespaceKey(cluster, namespace);
            // A target that was never sampled has no entry for the sweep above to find.
            if (row.value().object().facts() instanceof VpaFacts vpa
                    && vpa.namesUs()
                    && store.get(SampleKeys.workload(key, vpa.target())) == null) {
                sweepWorkload(key, WorkloadEntry.empty(vpa.target()), now);
            }
        });
        store.put(SampleKeys.poll(cluster), new PollEntry(poll, wholeAt, cursors));
    }

    private static <T> void sweep(
            StoreReader from, Range<T> range, Map<String, String> cursors, BiConsumer<String, Row<T>> visit) {
        List<Row<T>> rows = from.rows(range, cursors.remove(range.prefix()), SWEEP_STEP);
        rows.forEach(row -> visit.accept(row.name().split("/", -1)[0], row));
        if (rows.size() == SWEEP_STEP) {
            cursors.put(range.prefix(), rows.get(SWEEP_STEP - 1).name());
        }
    }

    /** A pod that still exists keeps its open memory window through a gap in the samples. */
    private void sweepPod(NamespaceKey namespace, Row<PodTrack> row, Instant now) {
        if (row.value().polledAt().plus(PodSample.LIFETIME).isBefore(now)) {
            KubeObject pod = objects(namespace)
                    .find(GroupKind.POD, row.name().substring(row.name().lastIndexOf('/') + 1));
            if (pod == null
                    || !pod.meta().uid().equals(row.value().uid())
                    || row.value().polledAt().plus(HISTORY).isBefore(now)) {
                store.delete(SampleKeys.pods(namespace.cluster()).key(row.name()));
            }
        }
    }

    private void sweepWorkload(NamespaceKey namespace, WorkloadEntry entry, Instant now) {
        if (entry.polledAt().equals(now)) {
            return;
        }
        var kept = new TreeMap<>(entry.containers());
        kept.values().removeIf(line -> line.touchedAt().plus(HISTORY).isBefore(now));
        boolean published = advise(namespace, entry.with(kept), now);
        Key<WorkloadEntry> key = SampleKeys.workload(namespace, entry.workload());
        if (kept.isEmpty() && !published) {
            store.delete(key);
        } else if (!entry.with(kept).equals(store.get(key))) {
            store.put(key, entry.with(kept));
        }
    }

    /** Returns whether the workload has a recommendation now. */
    private boolean advise(NamespaceKey namespace, WorkloadEntry entry, Instant now) {
        if (policies == null || !policies.namespace.equals(namespace) || !policies.polledAt.equals(now)) {
            policies = new Policies(namespace, now, objects(namespace).vpas());
        }
        Recommendation advice = new Recommender(namespace, entry, objects(namespace), now)
                .recommendation(
                        policies.byTargetName,
                        !policies.byTargetName.isEmpty()
                                && objects(namespace).follows(entry.workload().groupKind()))
                .orElse(null);
        Key<Recommendation> key = SampleKeys.recommendation(namespace, entry.workload());
        if (!Objects.equals(advice, store.get(key))) {
            if (advice == null) {
                store.delete(key);
            } else {
                store.put(key, advice);
            }
            outputs.publish(Topic.RECOMMENDATIONS, namespace.keyOf(entry.workload()), advice);
        }
        return advice != null;
    }

    private StoredObjects objects(NamespaceKey namespace) {
        return new StoredObjects(ledger, namespace);
    }
}
