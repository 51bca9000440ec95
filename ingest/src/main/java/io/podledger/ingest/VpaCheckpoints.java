package io.podledger.ingest;

import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.kinds.reader.Field;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.output.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the checkpoints of VPA's own recommender, so that advice does not start from nothing. */
final class VpaCheckpoints {
    /** For VPAs that appear later, with their checkpoints. */
    private static final Duration AGAIN_AFTER = Duration.ofHours(6);

    private final String cluster;
    private final Mirror mirror;
    private Instant due = Instant.MIN;

    VpaCheckpoints(String cluster, Mirror mirror) {
        this.cluster = cluster;
        this.mirror = mirror;
    }

    void sendIfDue(MetricsSource source, @Nullable List<String> watched, Instant now, Consumer<Sampling> send) {
        if (now.isBefore(due) || mirror.all(GroupKind.VPA).isEmpty()) {
            return;
        }
        boolean reached = true;
        for (String namespace : watched == null ? Collections.<@Nullable String>singletonList(null) : watched) {
            reached &= source.readCheckpoints(
                            namespace, json -> seedOf(Field.root(json), now).ifPresent(send))
                    != Sampling.State.UNREACHABLE;
        }
        due = reached ? now.plus(AGAIN_AFTER) : now;
    }

    private Optional<Sampling> seedOf(Field saved, Instant now) {
        try {
            String namespace = saved.at("/metadata/namespace").fact("");
            KubeObject vpa = mirror.find(
                    GroupKind.VPA, namespace, saved.at("/spec/vpaObjectName").fact(""));
            Field status = saved.get("status");
            if (vpa == null
                    || !(vpa.facts() instanceof VpaFacts spec)
                    || !status.get("version").text("").equals("v3")) {
                return Optional.empty();
            }
            return Optional.of(new Sampling.Seed(
                    cluster,
                    namespace,
                    now,
                    spec.target(),
                    saved.at("/spec/containerName").fact(""),
                    Json.tree(new Checkpoint(
                            "v3",
                            status.get("firstSampleStart").time(),
                            status.get("lastSampleStart").time(),
                            status.get("totalSamplesCount").integer(0),
                            histogram(status.get("cpuHistogram")),
                            histogram(status.get("memoryHistogram"))))));
        } catch (ProblemException e) {
            // Its container is then learned anew.
            return Optional.empty();
        }
    }

    private static Checkpoint.SavedHistogram histogram(Field saved) {
        return new Checkpoint.SavedHistogram(
                saved.get("referenceTimestamp").time(),
                saved.get("totalWeight").json().asDouble(),
                saved.get("bucketWeights").map(bucket -> bucket.length() <= 3, weight -> weight.integer(0)));
    }
}
