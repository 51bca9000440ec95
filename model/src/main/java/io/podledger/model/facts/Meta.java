package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An object's metadata.
 *
 * @param namespace for a Namespace, its own name
 * @param annotations only those on the allow-list
 * @param generateName only of an object that has no owner
 */
@Stored("""
        namespace name uid generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds labels
        annotations owners generateName""")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Meta(
        String namespace,
        String name,
        String uid,
        @Nullable Long generation,
        @Nullable Instant creationTimestamp,
        @Nullable Instant deletionTimestamp,
        @Nullable Long deletionGracePeriodSeconds,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<Owner> owners,
        @Nullable String generateName) {

    /**
     * Older logs lack its UID.
     *
     * @param partOf for a pod, the application that it belongs to. Ingest adds it
     */
    @Stored("kind name controller uid partOf")
    public record Owner(
            GroupKind kind,
            String name,
            boolean controller,
            @Nullable String uid,
            @Nullable AppRef partOf) {
        public AppRef application() {
            return partOf == null ? AppRef.of(kind, name) : partOf;
        }
    }

    public Meta {
        Names.require(namespace, "metadata.namespace");
        Names.require(name, "metadata.name");
        Names.require(uid, "metadata.uid");
    }

    public static Meta bare(String namespace, String name, String uid) {
        return new Meta(namespace, name, uid, null, null, null, null, Map.of(), Map.of(), List.of(), null);
    }

    public Meta with(Map<String, String> otherAnnotations, List<Owner> otherOwners) {
        return new Meta(
                namespace,
                name,
                uid,
                generation,
                creationTimestamp,
                deletionTimestamp,
                deletionGracePeriodSeconds,
                labels,
                otherAnnotations,
                otherOwners,
                generateName);
    }

    /** Flink's operator, for one, owns what it makes and does not mark itself as the controller. */
    public Optional<Owner> maker() {
        return controller().or(() -> owners.stream().findFirst());
    }

    /** An empty label names nothing, so it counts as absent. */
    public Optional<String> label(String key) {
        return Optional.ofNullable(labels.get(key)).filter(value -> !value.isEmpty());
    }

    public Optional<Owner> controller() {
        for (Owner owner : owners) {
            if (owner.controller) {
                return Optional.of(owner);
            }
        }
        return Optional.empty();
    }

    public Optional<AppRef> owner(GroupKind kind) {
        return owners.stream()
                .filter(owner -> owner.kind().equals(kind))
                .findFirst()
                .map(Owner::application);
    }
}
