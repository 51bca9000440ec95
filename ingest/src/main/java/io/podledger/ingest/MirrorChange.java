package io.podledger.ingest;

import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.MeanUse;
import io.podledger.model.facts.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the mirror hands to the publisher, in the order in which it happened. */
public sealed interface MirrorChange {
    Instant at();

    record Changed(Instant at, Event.Action action, KubeObject object) implements MirrorChange {}

    record Removed(Instant at, KubeObject object) implements MirrorChange {}

    /**
     * All the objects of one kind.
     *
     * @param namespaces those covered; absent for all
     * @param rest those that its {@link Part}s have not brought as they now are; absent if it has had none
     */
    record Snapshot(
            Instant at,
            GroupKind kind,
            @Nullable List<String> namespaces,
            List<KubeObject> objects,
            @Nullable List<KubeObject> rest)
            implements MirrorChange {
        public Snapshot(Instant at, GroupKind kind, @Nullable List<String> namespaces, List<KubeObject> objects) {
            this(at, kind, namespaces, objects, null);
        }
    }

    /** Some objects of a snapshot of all namespaces, whose list is still coming in. */
    record Part(Instant at, GroupKind kind, boolean first, List<KubeObject> objects) implements MirrorChange {}

    record Measured(Instant at, String namespace, List<MeanUse> pods) implements MirrorChange {}

    record Beat(
            Instant at,
            Map<GroupKind, KindStatus> kinds,
            @Nullable Long clockSkewSeconds) implements MirrorChange {}
}
