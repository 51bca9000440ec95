package io.podledger.kinds.spark;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.MetaReader;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.reader.Schedules;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.PodTemplate;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of {@code sparkoperator.k8s.io}. */
final class KubeflowReader {
    private static final Set<String> INTEGER_FIELDS = Set.of("cores", "instances");
    private static final Set<String> TEXT_FIELDS =
            Set.of("coreRequest", "coreLimit", "memory", "memoryOverhead", "memoryLimit");

    private KubeflowReader() {}

    static KubeflowApplicationFacts application(Field application) {
        Field status = application.get("status");
        Field state = status.get("applicationState");
        Field spec = application.get("spec");
        return new KubeflowApplicationFacts(
                spec.attempt(KubeflowReader::spec),
                Boolean.TRUE.equals(spec.attempt(field -> field.get("suspend").isTrue())),
                state.get("state").fact("NEW"),
                state.get("errorMessage").message(),
                status.get("submissionID").text(),
                status.get("sparkApplicationId").text(),
                status.get("submissionAttempts").integer(0),
                status.get("executionAttempts").integer(0),
                status.get("lastSubmissionAttemptTime").time(),
                status.get("terminationTime").time());
    }

    static KubeflowScheduleFacts schedule(Field schedule) {
        return new KubeflowScheduleFacts(
                spec(schedule.get("spec").get("template")),
                schedule.get("spec").get("suspend").isTrue(),
                schedule.get("status").get("scheduleState").fact("New"),
                Schedules.isExclusive(schedule.get("spec")));
    }

    private static SparkSpec spec(Field spec) {
        Field dynamic = spec.require().get("dynamicAllocation");
        return new SparkSpec(
                language(spec.get("mainApplicationFile").text("")),
                spec.get("sparkVersion").text(),
                // The operator gives spark-submit a master of its own, which wins.
                SparkSettings.read(spec.get("sparkConf"), SparkSettings.DRIVER_MASTER),
                spec.get("memoryOverheadFactor").text(),
                dynamic.get("enabled").isTrue()
                        ? new SparkSpec.DynamicAllocation(
                                dynamic.get("initialExecutors").integer(),
                                dynamic.get("minExecutors").integer(),
                                dynamic.get("maxExecutors").integer())
                        : null,
                role(spec.get("driver"), spec),
                role(spec.get("executor"), spec));
    }

    // The operator does not pass spec.type on, so Spark goes by the file's name. The URL may hold credentials.
    private static SparkSpec.Language language(String mainFile) {
        if (mainFile.endsWith(".py")) {
            return SparkSpec.Language.PYTHON;
        }
        return mainFile.endsWith(".R") || mainFile.endsWith(".r") ? SparkSpec.Language.R : SparkSpec.Language.JVM;
    }

    private static SparkSpec.Role role(Field role, Field spec) {
        var fields = new HashMap<>(role.strings(TEXT_FIELDS::contains));
        fields.putAll(role.map(INTEGER_FIELDS::contains, value -> Objects.toString(value.integer(), "")));
        fields.values().removeIf(String::isEmpty);
        return new SparkSpec.Role(
                Map.copyOf(fields),
                role.get("gpu")
                        .ifPresent(gpu -> new SparkSpec.Gpu(
                                gpu.get("name").fact(""), gpu.get("quantity").integer(0))),
                role.get("sidecars").list(PodSpecReader::container),
                role.get("initContainers").list(PodSpecReader::container),
                template(role, spec));
    }

    private static @Nullable PodTemplate template(Field role, Field spec) {
        PodTemplate written = PodSpecReader.template(role.get("template"));
        var labels = new HashMap<>(written.labels());
        labels.putAll(role.get("labels").strings(key -> true));
        var annotations = new HashMap<>(written.annotations());
        annotations.putAll(MetaReader.annotations(role));
        Field scheduler =
                spec.get("batchScheduler").isPresent() ? spec.get("batchScheduler") : role.get("schedulerName");
        PodSpec pod = written.spec()
                .scheduled(
                        role.get("priorityClassName").text(),
                        scheduler.text(),
                        PodSpecReader.crossesNamespaces(role.get("affinity")));
        var template = new PodTemplate(Map.copyOf(labels), Map.copyOf(annotations), pod);
        return template.equals(PodTemplate.EMPTY) ? null : template;
    }
}
