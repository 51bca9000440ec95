package io.podledger.kinds.reader;

import io.podledger.model.facts.Container;
import io.podledger.model.facts.Placement;
import io.podledger.model.facts.PodExtras;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.PodTemplate;
import io.podledger.model.facts.Resources;
import io.podledger.model.facts.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class PodSpecReader {

    private PodSpecReader() {}

    public static PodSpec read(Field spec) {
        return read(spec, PlacementReader.read(spec));
    }

    public static PodSpec read(Field spec, @Nullable Placement placement) {
        Resources podLevel = resources(spec.get("resources"));
        var read = new PodSpec(
                spec.get("containers").list(PodSpecReader::container),
                spec.get("initContainers").list(PodSpecReader::container),
                podLevel.isEmpty() ? null : podLevel,
                spec.get("overhead").quantities(),
                spec.get("priorityClassName").text(),
                spec.get("activeDeadlineSeconds").integer(-1) >= 0,
                crossesNamespaces(spec.get("affinity")),
                spec.get("schedulerName").text(),
                extras(
                        spec.get("runtimeClassName").text(),
                        spec.get("volumes").items(),
                        spec.get("resourceClaims"),
                        placement));
        return read.shared();
    }

    public static @Nullable PodExtras extras(
            @Nullable String runtimeClass, List<Field> allVolumes, Field claims, @Nullable Placement placement) {
        var volumes = new ArrayList<Volume>(0);
        for (Field volume : allVolumes) {
            if (volume.json().hasNonNull("ephemeral")) {
                volumes.add(VolumeReader.read(
                        volume.at("/ephemeral/volumeClaimTemplate"),
                        volume.get("name").fact(""),
                        false));
            }
        }
        var extras = new PodExtras(
                runtimeClass,
                List.copyOf(volumes),
                claims.items().stream()
                        .map(claim -> claim.get("resourceClaimTemplateName").text())
                        .filter(Objects::nonNull)
                        .toList(),
                placement);
        return extras.equals(PodExtras.NONE) ? null : extras;
    }

    public static PodTemplate template(Field template) {
        Field metadata = template.get("metadata");
        return new PodTemplate(
                metadata.get("labels").strings(key -> true),
                MetaReader.annotations(metadata),
                read(template.get("spec")));
    }

    public static Container container(Field container) {
        return new Container(
                container.get("name").fact(""),
                resources(container.get("resources")),
                container.get("restartPolicy").text("").equals("Always"));
    }

    public static Resources resources(Field resources) {
        return new Resources(
                resources.get("requests").quantities(), resources.get("limits").quantities());
    }

    public static boolean crossesNamespaces(Field affinity) {
        return Stream.of(affinity.get("podAffinity"), affinity.get("podAntiAffinity"))
                .flatMap(rules -> Stream.concat(
                        rules.get("requiredDuringSchedulingIgnoredDuringExecution").items().stream(),
                        rules.get("preferredDuringSchedulingIgnoredDuringExecution").items().stream()
                                .map(weighted -> weighted.get("podAffinityTerm"))))
                .anyMatch(term -> !term.get("namespaces").items().isEmpty()
                        || term.get("namespaceSelector").isPresent());
    }
}
