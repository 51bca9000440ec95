package io.podledger.kinds.chart;

import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * When Helm makes an object, if that is not with the rest of its chart. It makes a phase's hooks one by one, and waits for each Job
 * or Pod to end.
 *
 * @param deleted it goes when its phase has succeeded
 */
public record Hook(Set<String> phases, int weight, boolean deleted) {
    private static final String PHASES = "helm.sh/hook";
    private static final String WEIGHT = "helm.sh/hook-weight";
    private static final String DELETION = "helm.sh/hook-delete-policy";

    static final List<String> ANNOTATIONS = List.of(PHASES, WEIGHT, DELETION);

    /** Of a manifest that has been {@link Marks marked}. */
    public static Optional<Hook> of(KubeObject manifest) {
        Map<String, String> annotations = manifest.meta().annotations();
        String weight = annotations.getOrDefault(WEIGHT, "");
        return Optional.ofNullable(annotations.get(PHASES))
                .map(phases -> new Hook(
                        words(phases),
                        weight.matches("[+-]?\\d{1,9}") ? Integer.parseInt(weight) : 0,
                        words(annotations.getOrDefault(DELETION, "")).contains("hook-succeeded")));
    }

    private static Set<String> words(String list) {
        return Set.copyOf(List.of(list.strip().toLowerCase(Locale.ROOT).split("\\s*,\\s*", -1)));
    }
}
