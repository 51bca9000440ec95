package io.podledger.kinds.spark;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.PodTemplate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What decides the size of a Spark application. Values stay as they were written, valid or not.
 *
 * @param conf the sizing entries of {@code sparkConf}
 */
@Stored("language sparkVersion conf memoryOverheadFactor dynamicAllocation driver executor")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SparkSpec(
        Language language,
        @Nullable String sparkVersion,
        Map<String, String> conf,
        @Nullable String memoryOverheadFactor,
        @Nullable DynamicAllocation dynamicAllocation,
        Role driver,
        Role executor) {

    /** As {@link PodSpec#isSmall}. */
    public boolean isSmall() {
        return conf.size() <= 32 && driver.isSmall() && executor.isSmall();
    }

    public enum Language {
        JVM,
        PYTHON,
        R
    }

    /** Present only when enabled. */
    @Stored("initialExecutors minExecutors maxExecutors")
    public record DynamicAllocation(
            @Nullable Long initialExecutors,
            @Nullable Long minExecutors,
            @Nullable Long maxExecutors) {}

    @Stored("name quantity")
    public record Gpu(String name, long quantity) {}

    /**
     * The driver or the executors.
     *
     * @param fields the typed sizing fields, such as {@code cores} and {@code memory}, by name
     * @param template with the labels and scheduling fields that the role sets beside it
     */
    @Stored("fields gpu sidecars initContainers template")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Role(
            Map<String, String> fields,
            @Nullable Gpu gpu,
            List<Container> sidecars,
            List<Container> initContainers,
            @Nullable PodTemplate template) {
        private boolean isSmall() {
            return PodSpec.EMPTY.with(sidecars, initContainers, null).isSmall()
                    && (template == null
                            || (template.labels().size() <= 32
                                    && template.spec().isSmall()));
        }
    }
}
