package io.podledger.model.event;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.AppRef;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.ProblemException;
import io.podledger.model.Schema;
import io.podledger.model.Stored;
import io.podledger.model.Versioned;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** A record of the {@code samples} topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@Schema(1)
public sealed interface Sampling extends Versioned {
    String cluster();

    /** When the poll began. All the records of one poll have the same. */
    Instant polledAt();

    String key();

    /**
     * Some pods of one workload. The counts are those of the whole poll, so that a reader knows when it has them all.
     */
    @JsonTypeName("batch")
    record Batch(
            String cluster,
            String namespace,
            Instant polledAt,
            AppRef workload,
            int workloadPods,
            int namespacePods,
            List<PodSample> pods)
            implements Sampling {
        public Batch {
            Names.require(namespace, "namespace");
            Names.require(workload.name(), "workload.name");
            Names.require(workload.groupKind().toString(), "workload.kind");
            // A time far ahead would decay all that came before it to nothing.
            if (pods.stream().anyMatch(pod -> !isCredible(pod.timestamp(), polledAt))) {
                throw new ProblemException("timestamp", "is out of range");
            }
        }

        public static boolean isCredible(Instant sampledAt, Instant polledAt) {
            return Duration.between(sampledAt, polledAt).abs().compareTo(PodSample.LIFETIME) <= 0;
        }

        @Override
        public String key() {
            return new NamespaceKey(cluster, namespace).toString();
        }
    }

    /** What VPA's own recommender has learned of one container. It comes before the batches of its poll. */
    @JsonTypeName("seed")
    record Seed(
            String cluster, String namespace, Instant polledAt, AppRef workload, String container, JsonNode checkpoint)
            implements Sampling {
        public Seed {
            Names.require(namespace, "namespace");
            Names.require(workload.name(), "workload.name");
            Names.require(workload.groupKind().toString(), "workload.kind");
            Names.require(container, "container");
        }

        @Override
        public String key() {
            return new NamespaceKey(cluster, namespace).toString();
        }
    }

    /**
     * Ends a poll, also one that brought nothing. It goes to every partition.
     *
     * @param sampledPods on all partitions
     */
    @Stored("cluster polledAt mode state sampledPods")
    @JsonTypeName("poll")
    record Poll(String cluster, Instant polledAt, Mode mode, State state, long sampledPods) implements Sampling {
        @Override
        public String key() {
            return cluster + "/";
        }
    }

    enum Mode {
        ALL,
        /** Only the pods that an HPA or a VPA is about. */
        AUTOSCALED,
        OFF;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    enum State {
        LIVE,
        OFF,
        /** The cluster has no metrics server. */
        ABSENT,
        FORBIDDEN,
        UNREACHABLE,
        /** Never sent: no poll has been heard of for as long as a sample lasts. */
        SILENT,
        /** The cluster's books are closed, and its recommendations go. */
        RETIRED
    }
}
