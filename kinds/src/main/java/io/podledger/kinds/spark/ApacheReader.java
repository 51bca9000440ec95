package io.podledger.kinds.spark;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.model.facts.Ending;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the SparkApplication of {@code spark.apache.org}. */
final class ApacheReader {
    private static final Set<String> ATTEMPT_ENDED = Set.of(
            "Succeeded",
            "Failed",
            "DriverEvicted",
            "DriverReadyTimedOut",
            "DriverStartTimedOut",
            "ExecutorsStartTimedOut",
            "SchedulingFailure");

    private ApacheReader() {}

    static ApacheApplicationFacts application(Field application) {
        Field status = application.get("status");
        Instant start = null;
        Ending end = null;
        for (Field transition : history(status)) {
            String state = transition.get("currentStateSummary").fact("");
            if (ATTEMPT_ENDED.contains(state)) {
                end = new Ending(
                        state,
                        transition.get("lastTransitionTime").time(),
                        transition.get("message").message());
            } else if (state.equals("ScheduledToRestart")) {
                end = null;
            } else if (state.equals("DriverRequested") && start == null) {
                start = transition.get("lastTransitionTime").time();
            }
        }
        return new ApacheApplicationFacts(
                application.get("spec").attempt(ApacheReader::spec),
                application.json().path("spec").path("sparkConf").has("spark.app.id"),
                status.get("currentState").get("currentStateSummary").fact("Submitted"),
                status.get("currentAttemptSummary").get("attemptInfo").get("id").integer(0),
                start,
                end);
    }

    /** In order, and ending with the current state. The keys are numbers, so "10" follows "9". */
    private static List<Field> history(Field status) {
        var ordered = new TreeMap<String, Field>(
                Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
        ordered.putAll(status.get("stateTransitionHistory").map(key -> true, field -> field));
        return Stream.concat(ordered.values().stream(), Stream.of(status.get("currentState")))
                .toList();
    }

    private static SparkSpec spec(Field spec) {
        spec.require();
        SparkSpec.Language language = SparkSpec.Language.JVM;
        if (spec.get("jars").text("").isEmpty() && !spec.get("pyFiles").text("").isEmpty()) {
            language = SparkSpec.Language.PYTHON;
        } else if (spec.get("jars").text("").isEmpty()
                && !spec.get("sparkRFiles").text("").isEmpty()) {
            language = SparkSpec.Language.R;
        }
        return new SparkSpec(
                language,
                spec.get("runtimeVersions").get("sparkVersion").text(),
                SparkSettings.read(spec.get("sparkConf"), SparkSettings.DRIVER_MASTER, SparkSettings.MASTER),
                null,
                null,
                role(spec.get("driverSpec")),
                role(spec.get("executorSpec")));
    }

    private static SparkSpec.Role role(Field role) {
        return new SparkSpec.Role(
                Map.of(),
                null,
                List.of(),
                List.of(),
                role.get("podTemplateSpec").ifPresent(PodSpecReader::template));
    }
}
