package io.podledger.aggregate.admission;

import io.podledger.aggregate.Kube;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.model.Json;
import io.podledger.model.facts.KubeObject;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Stream;

/** Manifests as a question about room reads them. */
final class Submitted {
    private Submitted() {}

    static List<KubeObject> of(Kube... manifests) {
        var submitted = new SubmittedManifests("ns");
        new Manifests("the test", "ns", List.of(), submitted::add)
                .givingOtherKindsTo(submitted::addOther)
                .read(new ByteArrayInputStream(
                        Json.write(Stream.of(manifests).map(Kube::json).toList())));
        return Stream.of(submitted.entries(), submitted.claims(), submitted.rest())
                .flatMap(List::stream)
                .map(Manifests.Entry::submitted)
                .toList();
    }
}
