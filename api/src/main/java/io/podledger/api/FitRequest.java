package io.podledger.api;

import io.podledger.model.Failure;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.read.Manifests;
import io.podledger.model.read.internal.Submitted;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one manifest that a fit question is about. Kinds that make no pods may stand beside it. */
public final class FitRequest {
    private FitRequest() {}

    public static Manifests.Entry only(List<Manifests.Entry> entries, String source, @Nullable String namespace) {
        List<Manifests.Entry> candidates =
                entries.stream().filter(Submitted::makesPods).toList();
        if (candidates.size() != 1) {
            throw Failure.badInput(
                    source + " must hold exactly one job, schedule, workload or pod, and holds " + candidates.size()
                            + (candidates.isEmpty() ? "; for a kind that is not built in, see --kinds" : ""));
        }
        KubeObject object = candidates.get(0).object();
        if (object.problem() != null) {
            throw Failure.badInput(candidates.get(0).placeOf(object.problem()) + ": " + object.problem());
        } else if (namespace != null && !namespace.equals(object.meta().namespace())) {
            throw Failure.badInput(source + " is for namespace " + object.meta().namespace() + ", not " + namespace);
        }
        return candidates.get(0);
    }
}
