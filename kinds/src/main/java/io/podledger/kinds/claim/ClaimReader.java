package io.podledger.kinds.claim;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.VolumeReader;
import io.podledger.model.amount.Quantity;
import io.podledger.model.amount.Sums;
import io.podledger.model.facts.Volume;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

final class ClaimReader {
    /** A claim for all devices of a class counts as the most that any claim can be given. */
    private static final long ALL_DEVICES = 32;

    private ClaimReader() {}

    static ClaimFacts volume(Field claim) {
        Volume volume = VolumeReader.read(claim, "", false);
        Quantity made = claim.at("/status/capacity").quantities().getOrDefault("storage", Quantity.ZERO);
        return new ClaimFacts(
                volume,
                Map.of(),
                claim.at("/status/phase").text("").equals("Bound"),
                null,
                made.compareTo(volume.size()) > 0 ? Long.valueOf(Sums.bounded(made.units())) : null,
                false);
    }

    static ClaimFacts devices(Field claim) {
        var counts = new TreeMap<String, Long>();
        for (Field request : claim.at("/spec/devices/requests").items()) {
            List<Field> choices = request.get("firstAvailable").items();
            // Before v1beta2 a request had these fields itself.
            Field exact = request.get("exactly").isPresent() ? request.get("exactly") : request;
            (choices.isEmpty() ? List.of(exact) : choices)
                    .stream()
                            .collect(Collectors.toMap(
                                    choice -> choice.get("deviceClassName")
                                            .require()
                                            .fact(""),
                                    ClaimReader::count,
                                    Math::max))
                            .forEach((deviceClass, count) -> counts.merge(deviceClass, count, Long::sum));
        }
        return new ClaimFacts(
                null,
                Map.copyOf(counts),
                claim.at("/status/allocation").isPresent(),
                null,
                null,
                claim.at("/metadata/annotations")
                        .get("resource.kubernetes.io/extended-resource-claim")
                        .text("")
                        .equals("true"));
    }

    private static long count(Field request) {
        return switch (request.get("allocationMode").text("ExactCount")) {
            case "ExactCount" -> Math.max(1, request.get("count").count(1));
            case "All" -> ALL_DEVICES;
            default -> 0;
        };
    }
}
