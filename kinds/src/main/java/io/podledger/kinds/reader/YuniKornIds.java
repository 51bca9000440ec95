package io.podledger.kinds.reader;

import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.PodTemplate;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The id by which the YuniKorn scheduler knows a pod's application. It knows only the pods that name it. */
public final class YuniKornIds {
    public static final String APP_ID = "yunikorn.apache.org/app-id";

    /** The annotation of a pod that only keeps room for one of a gang. */
    public static final String PLACEHOLDER = "yunikorn.apache.org/placeholder";

    /** The label in which Spark states its application id. */
    public static final String SPARK_SELECTOR = "spark-app-selector";

    private static final String UNIQUE = "-uniqueautogen";
    private static final int MAX_GENERATED_LENGTH = 63;

    private YuniKornIds() {}

    /** The id that the pod states, as opposed to the one that YuniKorn makes up for the rest of a namespace. */
    public static Optional<String> statedId(Meta pod, PodSpec spec) {
        return stated(new PodTemplate(pod.labels(), pod.annotations(), spec))
                .map(id -> id.endsWith(UNIQUE) ? id.substring(0, id.length() - UNIQUE.length()) + "-" + pod.uid() : id);
    }

    public static @Nullable String id(Meta pod, PodSpec spec) {
        return statedId(pod, spec).orElseGet(() -> generated(pod.namespace(), spec));
    }

    /** For pods that were never seen. An id that ends in a pod's UID cannot be known then. */
    public static @Nullable String expectedId(String namespace, PodTemplate template) {
        String id = stated(template).orElseGet(() -> generated(namespace, template.spec()));
        return id == null || id.endsWith(UNIQUE) ? null : id;
    }

    /** For a Spark driver that was never seen. Spark labels it with its application id. */
    public static @Nullable String expectedId(
            String namespace, PodTemplate driver, @Nullable String sparkApplicationId) {
        if (stated(driver).isPresent()) {
            return expectedId(namespace, driver);
        }
        return schedules(driver.spec()) ? sparkApplicationId : null;
    }

    private static Optional<String> stated(PodTemplate pod) {
        if (!schedules(pod.spec())) {
            return Optional.empty();
        }
        return Stream.of(
                        pod.labels().get(APP_ID),
                        pod.annotations().get(APP_ID),
                        pod.labels().get("applicationId"),
                        pod.labels().get(SPARK_SELECTOR))
                .filter(id -> id != null && !id.isEmpty())
                .findFirst();
    }

    private static @Nullable String generated(String namespace, PodSpec spec) {
        String id = "yunikorn-" + namespace + "-autogen";
        return schedules(spec) ? id.substring(0, Math.min(id.length(), MAX_GENERATED_LENGTH)) : null;
    }

    private static boolean schedules(PodSpec spec) {
        return "yunikorn".equals(spec.schedulerName());
    }
}
