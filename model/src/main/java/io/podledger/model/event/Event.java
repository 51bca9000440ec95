package io.podledger.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.ProblemException;
import io.podledger.model.Schema;
import io.podledger.model.Versioned;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record of the {@code events} topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@Schema(1)
public sealed interface Event extends Versioned {
    /** How often ingest sends a heartbeat when nothing else calls for one. */
    Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(5);

    /** With no event for this long, a cluster's figures are stale. */
    Duration MAX_SILENCE = Duration.ofSeconds(20);

    /**
     * The most entries that the ledger sweeps per event. Dozens of such events can share a transaction, which must not
     * time out. Ingest follows a long list with enough heartbeats.
     */
    int SWEEP_STEP = 500;

    String cluster();

    Instant observedAt();

    /** {@code <cluster>/<namespace>}; the namespace is empty where the event concerns the whole partition. */
    default String key() {
        return cluster() + "/";
    }

    /** An ingester's bid for a cluster. Its offset on partition 0 is that ingester's epoch. */
    @JsonTypeName("claim")
    record EpochClaim(String cluster, Instant observedAt, String ingester) implements Event {}

    /** What a caller asks of the books of one namespace. The time is that of the instance that took the call, and moves no clock. */
    sealed interface Request extends Event {
        String namespace();

        /** Under which its decision is kept. */
        String id();

        @Override
        default String key() {
            return new NamespaceKey(cluster(), namespace()).toString();
        }
    }

    /** Asks for room for some manifests, all or none. It has the budgets that were spent then, so that a replay decides the same. */
    @JsonTypeName("reserve")
    record Reserve(
            String cluster,
            Instant observedAt,
            String namespace,
            String id,
            String by,
            long ttlSeconds,
            List<KubeObject> manifests,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<SpentBudget> spent)
            implements Request {
        public static final Duration SHORTEST = Duration.ofSeconds(10);
        public static final Duration LONGEST = Duration.ofHours(1);

        public Reserve {
            Names.require(namespace, "namespace");
            Names.require(id, "id");
            Names.require(by, "by");
            if (ttlSeconds < SHORTEST.toSeconds() || ttlSeconds > LONGEST.toSeconds()) {
                throw new ProblemException("ttlSeconds", "is out of range");
            } else if (manifests.isEmpty()
                    || !manifests.get(0).meta().namespace().equals(namespace)) {
                throw new ProblemException("manifests", "expected some, and first one of that namespace");
            }
        }
    }

    /**
     * Gives a reservation back.
     *
     * @param only the id of the request that must have made it, for an instance that could not learn its decision
     */
    @JsonTypeName("release")
    record Release(
            String cluster,
            Instant observedAt,
            String namespace,
            String id,
            String by,
            List<AppRef> applications,
            @Nullable String only)
            implements Request {
        public Release {
            Names.require(namespace, "namespace");
            Names.require(id, "id");
        }
    }

    /** What an ingester writes once it has an epoch. A higher epoch fences a lower one. */
    sealed interface Fenced extends Event {
        long epoch();
    }

    sealed interface Change extends Fenced {
        GroupKind kind();

        String namespace();

        @Override
        default String key() {
            return new NamespaceKey(cluster(), namespace()).toString();
        }
    }

    /** Sent to every partition. */
    sealed interface Marker extends Fenced {
        Source source();
    }

    enum Action {
        ADD,
        UPDATE,
        /** Part of the list between two sync markers. */
        LIST
    }

    @JsonTypeName("seen")
    record Seen(String cluster, long epoch, Instant observedAt, Action action, KubeObject object) implements Change {
        @Override
        public GroupKind kind() {
            return object.kind();
        }

        @Override
        public String namespace() {
            return object.meta().namespace();
        }
    }

    /** What some pods of a namespace were measured to use. */
    @JsonTypeName("used")
    record Used(String cluster, long epoch, Instant observedAt, String namespace, List<MeanUse> pods)
            implements Change {
        public Used {
            Names.require(namespace, "namespace");
        }

        @Override
        public GroupKind kind() {
            return GroupKind.POD;
        }
    }

    @JsonTypeName("deleted")
    record Deleted(
            String cluster, long epoch, Instant observedAt, GroupKind kind, String namespace, String name, String uid)
            implements Change {}

    /**
     * Opens a full list of one kind.
     *
     * @param sync pairs this with its closing marker
     * @param namespaces those that the list covers; absent for all
     */
    @JsonTypeName("syncStart")
    record SyncStart(
            String cluster,
            long epoch,
            Instant observedAt,
            Source source,
            GroupKind kind,
            long sync,
            @Nullable List<String> namespaces)
            implements Marker {}

    /**
     * Closes a list.
     *
     * @param count how many of its objects went to this partition
     */
    @JsonTypeName("syncEnd")
    record SyncEnd(String cluster, long epoch, Instant observedAt, Source source, GroupKind kind, long sync, long count)
            implements Marker {}

    /**
     * Says that all that was seen before it has been sent, and how each kind's watch stands.
     *
     * @param clockSkewSeconds how far the ingester's clock is ahead of the API server's
     */
    @JsonTypeName("heartbeat")
    record Heartbeat(
            String cluster,
            long epoch,
            Instant observedAt,
            Source source,
            Map<GroupKind, KindStatus> kinds,
            @Nullable Long clockSkewSeconds)
            implements Marker {}

    /** A heartbeat that says what the last one did. Heartbeats would otherwise be most of a quiet cluster's log. */
    @JsonTypeName("tick")
    record Tick(String cluster, long epoch, Instant observedAt) implements Fenced {}
}
