package io.podledger.kinds.metrics;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.reader.Field;
import io.podledger.model.amount.Sums;
import io.podledger.model.facts.Resources;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads what {@code metrics.k8s.io} says. */
public final class PodMetricsReader {
    private static final Pattern DURATION_PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h)");
    private static final Map<String, Long> MILLIS = Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L);

    private PodMetricsReader() {}

    /** Throws ProblemException. */
    public static PodUsage read(JsonNode json) {
        Field root = Field.root(json);
        Instant timestamp = root.get("timestamp").time();
        if (timestamp == null) {
            throw root.get("timestamp").problem("is missing");
        }
        return new PodUsage(
                root.get("metadata").get("namespace").fact(""),
                root.get("metadata").get("name").fact(""),
                timestamp,
                millis(root.get("window").fact("")),
                root.get("containers")
                        .list(container -> new PodUsage.OfContainer(
                                container.get("name").fact(""),
                                container
                                        .get("usage")
                                        .get(Resources.CPU)
                                        .ifPresent(cpu ->
                                                Sums.bounded(cpu.quantity().nanos())),
                                container
                                        .get("usage")
                                        .get(Resources.MEMORY)
                                        .ifPresent(memory ->
                                                Sums.bounded(memory.quantity().units())))));
    }

    /** From Go's way of writing a duration, such as 1m0.5s. */
    private static long millis(String duration) {
        return DURATION_PART
                .matcher(duration)
                .results()
                .mapToLong(part -> new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(requireNonNull(MILLIS.get(part.group(2)))))
                        .longValue())
                .reduce(0, Sums::plus);
    }
}
