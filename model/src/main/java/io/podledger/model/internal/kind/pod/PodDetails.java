package io.podledger.model.internal.kind.pod;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.internal.ids.YuniKornIds;
import io.podledger.model.internal.kind.Detail;
import io.podledger.model.internal.profile.Cause;
import io.podledger.model.rules.Attribution;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a pod failed, and whether another object may know its application better than it does itself. */
final class PodDetails {
    private PodDetails() {}

    static Detail of(Meta meta, PodFacts pod) {
        Detail detail = meta.label("spark-role").filter("driver"::equals).isPresent() ? Detail.of(meta) : Detail.NONE;
        return named(detail, meta, pod).failedBy(cause(meta, pod));
    }

    private static Detail named(Detail detail, Meta meta, PodFacts pod) {
        boolean cutShort = meta.controller()
                .filter(owner -> owner.name().length() == Names.MAX_LENGTH
                        && owner.kind().equals(GroupKind.REPLICA_SET))
                .isPresent();
        if (cutShort || "true".equals(meta.annotations().get(YuniKornIds.PLACEHOLDER))) {
            return detail.provisionally();
        }
        // A gang's placeholders have nothing of its application but this id.
        return YuniKornIds.statedId(meta, pod.spec())
                .map(id -> AppRef.of(GroupKind.YUNIKORN_APPLICATION, Names.coerce(id)))
                .filter(alias -> !alias.equals(Attribution.of(meta, pod.spec())))
                .map(alias -> detail.alsoKnownAs(List.of(alias)))
                .orElse(detail);
    }

    /** What a deletion has killed is no cause, but an effect. */
    private static @Nullable Cause cause(Meta meta, PodFacts pod) {
        String reason = pod.phase().equals("Failed") ? pod.reason() : null;
        if (reason == null && pod.exits().isEmpty() && pod.oomKills().isEmpty()) {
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
