package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pod brings with it, or is given, beside its containers.
 *
 * @param volumes the claims that are made for each pod
 * @param deviceTemplates the ResourceClaimTemplates of which each pod gets a claim
 * @param placement not kept of a pod that exists
 */
@Stored("runtimeClass volumes deviceTemplates placement")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PodExtras(
        @Nullable String runtimeClass,
        List<Volume> volumes,
        List<String> deviceTemplates,
        @Nullable Placement placement) {
    public static final PodExtras NONE = new PodExtras(null, List.of(), List.of(), null);

    public PodExtras with(List<Volume> more) {
        return new PodExtras(
                runtimeClass, Stream.concat(volumes.stream(), more.stream()).toList(), deviceTemplates, placement);
    }

    public PodExtras withoutKeptVolumes() {
        return new PodExtras(
                runtimeClass, volumes.stream().filter(volume -> !volume.kept()).toList(), deviceTemplates, placement);
    }
}
