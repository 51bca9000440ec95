package io.podledger.kinds.reader;

import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Volume;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads a PersistentVolumeClaim, or a template for one. */
public final class VolumeReader {
    private VolumeReader() {}

    /** A list of templates. */
    public static List<Volume> templates(Field list, boolean kept) {
        return list.list(claim -> read(claim, claim.at("/metadata/name").fact(""), kept));
    }

    public static Volume read(Field claim, String name, boolean kept) {
        return read(claim, claim.get("spec"), name, kept);
    }

    /** For an operator that keeps a claim's spec in a field of another name. */
    public static Volume read(Field claim, Field spec, String name, boolean kept) {
        Field status = claim.get("status");
        Field annotated = claim.at("/metadata/annotations").get("volume.beta.kubernetes.io/storage-class");
        Field named = spec.get("storageClassName");
        Field storageClass = annotated.isPresent() ? annotated : named;
        spec.get("resources").passOver("limits");
        // While a resize is under way, or has been taken back, the larger of the two counts.
        Quantity size = spec.at("/resources/requests/storage")
                .require()
                .quantity()
                .max(status.at("/allocatedResources/storage").quantity());
        return new Volume(
                name,
                storageClass.text(),
                storageClass.isPresent() && storageClass.text() == null,
                size,
                Stream.of(
                                spec.get("volumeAttributesClassName"),
                                status.get("currentVolumeAttributesClassName"),
                                status.at("/modifyVolumeStatus/targetVolumeAttributesClassName"))
                        .map(Field::text)
                        .filter(Objects::nonNull)
                        .distinct()
                        .sorted()
                        .toList(),
                kept);
    }
}
