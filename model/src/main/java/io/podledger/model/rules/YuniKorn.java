package io.podledger.model.rules;

import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import java.util.Optional;

/** The id by which the YuniKorn scheduler knows a pod's application. */
public final class YuniKorn {
    public static final String APP_ID = "yunikorn.apache.org/app-id";

    private static final String UNIQUE = "-uniqueautogen";

    private YuniKorn() {}

    /** The id that the pod states, as opposed to the one that YuniKorn makes up for the rest of a namespace. */
    static Optional<String> statedId(Meta pod, PodSpec spec) {
        if (!schedules(spec)) {
            return Optional.empty();
        }
        return pod.label(APP_ID)
                .or(() -> Optional.ofNullable(pod.annotations().get(APP_ID)).filter(id -> !id.isEmpty()))
                .or(() -> pod.label("applicationId"))
                .or(() -> pod.label(Attribution.SPARK_SELECTOR))
                .map(id -> id.endsWith(UNIQUE) ? id.substring(0, id.length() - UNIQUE.length()) + "-" + pod.uid() : id);
    }

    private static boolean schedules(PodSpec spec) {
        return "yunikorn".equals(spec.schedulerName());
    }
}
