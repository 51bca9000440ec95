package io.podledger.kinds.chart;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.spi.Definition;
import io.podledger.model.facts.KubeObject;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What matters of a manifest only until it is submitted: its hook, and its queue. They go among its facts' annotations. An object
 * that the API server is making has none, since Helm and Kueue have had their say.
 */
public final class Marks {
    private static final String QUEUE = "podledger.io/queue";
    private static final int LONGEST = 253;

    private Marks() {}

    public static KubeObject added(KubeObject manifest, JsonNode json) {
        var annotations = new TreeMap<>(manifest.meta().annotations());
        for (String key : Hook.ANNOTATIONS) {
            JsonNode value = json.at("/metadata/annotations").path(key);
            if (value.isValueNode()) {
                annotations.put(key, shortened(value.asText()));
            }
        }
        // The label may be on a template of its pods, or of its runs.
        annotations.put(
                QUEUE,
                manifest.meta()
                        .label(Definition.QUEUE_LABEL)
                        .orElse(shortened(json.path("spec")
                                .findPath(Definition.QUEUE_LABEL)
                                .asText())));
        return manifest.with(manifest.meta().with(annotations, manifest.meta().owners()));
    }

    /** The LocalQueue that it names, which may be none and so empty. Absent if it is not marked. */
    public static Optional<String> queueOf(KubeObject manifest) {
        return Optional.ofNullable(manifest.meta().annotations().get(QUEUE));
    }

    public static boolean isHelms(KubeObject manifest) {
        return Hook.of(manifest).isPresent()
                || manifest.meta()
                        .label("app.kubernetes.io/managed-by")
                        .filter("Helm"::equals)
                        .isPresent();
    }

    private static String shortened(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST));
    }
}
