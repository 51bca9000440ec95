package io.podledger.aggregate.ledger;

import io.podledger.aggregate.ledger.ClusterEntry.Phase;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import java.util.List;
import java.util.function.BiConsumer;

/** Opens a partition's books once its first sync is whole, and publishes what was held back until then. */
final class Opening {
    private final Step step;

    private int budget = Event.SWEEP_STEP;

    Opening(Step step) {
        this.step = step;
    }

    void advance() {
        if (step.state.phase() == Phase.UNSYNCED && isWhole()) {
            step.state = step.state.in(Phase.ANNOUNCING_APPLICATIONS, null);
            step.opened = step.now;
            step.state
                    .watches()
                    .forEach((kind, watch) -> step.state =
                            step.state.with(kind, watch.blindFrom(watch.outdates(null) ? step.now : null)));
        }
        if (step.state.phase() == Phase.ANNOUNCING_APPLICATIONS) {
            walk(Keys.applications(step.cluster), this::announceApplication, Phase.ANNOUNCING_NAMESPACES);
        }
        if (step.state.phase() == Phase.ANNOUNCING_NAMESPACES) {
            walk(Keys.namespaces(step.cluster), this::announceNamespace, Phase.OPEN);
        }
    }

    // A kind that is missing, forbidden or failing holds nothing up, unless it is Pods.
    private boolean isWhole() {
        boolean listed = step.state.watch(GroupKind.POD).status().equals(KindStatus.LIVE)
                && step.state.kinds().values().stream().noneMatch(kind -> kind.reason() == KindStatus.Reason.SYNCING);
        return listed || step.state.isRetired();
    }

    private <T> void walk(Range<T> range, BiConsumer<Key<T>, Row<T>> announce, Phase next) {
        List<Row<T>> rows = step.store.rows(range, step.state.announced(), budget);
        rows.forEach(row -> announce.accept(range.key(row.name()), row));
        budget -= rows.size();
        step.state = budget > 0
                ? step.state.in(next, null)
                : step.state.in(step.state.phase(), rows.get(rows.size() - 1).name());
    }

    private void announceApplication(Key<ApplicationEntry> key, Row<ApplicationEntry> row) {
        if (!row.value().stamp().published()) {
            ApplicationEntry entry = row.value().stamped(step.stamp());
            NamespaceKey namespace = step.key(row.name().substring(0, row.name().indexOf('/')));
            step.store.put(key, entry);
            step.publish(Topic.APPLICATIONS, namespace.keyOf(entry.application()), entry.toRecord(namespace));
        }
    }

    private void announceNamespace(Key<NamespaceEntry> key, Row<NamespaceEntry> row) {
        if (!row.value().stamp().published()) {
            NamespaceEntry entry = row.value().stamped(step.stamp());
            NamespaceKey namespace = step.key(row.name());
            step.store.put(key, entry);
            step.publish(Topic.NAMESPACES, namespace.toString(), entry.toRecord(namespace));
        }
    }
}
