package io.podledger.kinds.pod;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.facts.Cause;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a pod failed. */
final class PodFailures {
    private PodFailures() {}

    /** What a deletion has killed is no cause, but an effect. */
    static @Nullable Cause causeOf(Meta meta, PodFacts pod) {
        String reason = pod.phase().equals("Failed") ? pod.reason() : null;
        // The kubelet's word for a lack of room on the node says more than its reason for the disruption.
        if (pod.disruptionOf(meta) != null && !"Evicted".equals(reason)) {
            return pod.disruptionOf(meta);
        } else if (reason == null && pod.exits().isEmpty() && pod.oomKills().isEmpty()) {
            return null;
        }
        Optional<Map.Entry<String, PodFacts.Exit>> first = pod.exits().entrySet().stream()
                .filter(exit -> exit.getValue().code() != 0)
                .min(Comparator.comparing((Map.Entry<String, PodFacts.Exit> exit) ->
                                requireNonNullElse(exit.getValue().finishedAt(), Instant.MAX))
                        .thenComparing(Map.Entry::getKey));
        if (reason != null) {
            return new Cause(
                    reason,
                    null,
                    meta.name(),
                    null,
                    first.map(exit -> exit.getValue().finishedAt()).orElse(null));
        }
        return first.filter(exit -> meta.deletionTimestamp() == null)
                .map(exit -> new Cause(
                        requireNonNullElse(exit.getValue().reason(), "Error"),
                        exit.getValue().code(),
                        meta.name(),
                        exit.getKey(),
                        exit.getValue().finishedAt()))
                // A container that is restarted in place shows it only in its last state.
                .or(() -> pod.oomKills().entrySet().stream()
                        .max(Map.Entry.<String, Instant>comparingByValue().thenComparing(Map.Entry::getKey))
                        .map(kill -> new Cause("OOMKilled", null, meta.name(), kill.getKey(), kill.getValue())))
                .orElse(null);
    }
}
