package io.podledger.ingest.kafka;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts every publish by its result. */
final class PublishMetrics {
    private record Series(@Nullable GroupKind kind, String action, boolean success) {}

    private final MeterRegistry meters;
    private final String cluster;
    private final Map<Series, Counter> counters = new ConcurrentHashMap<>();

    PublishMetrics(MeterRegistry meters, String cluster) {
        this.meters = meters;
        this.cluster = cluster;
        // A series that appears only with its first failure would give no rate to alert on.
        for (boolean success : new boolean[] {true, false}) {
            counter(new Series(null, "", success));
            for (KindSpec<?> kind : Kinds.ALL) {
                Stream.of("add", "update", "delete")
                        .forEach(action -> counter(new Series(kind.groupKind(), action, success)));
            }
        }
    }

    void count(Event event, boolean success) {
        Series series = new Series(null, "", success);
        if (event instanceof Event.Seen seen) {
            series = new Series(seen.kind(), seen.action() == Event.Action.UPDATE ? "update" : "add", success);
        } else if (event instanceof Event.Deleted deleted) {
            series = new Series(deleted.kind(), "delete", success);
        }
        counter(series).increment();
    }

    void restarted(String reason) {
        meters.counter("podledger.ingest.restarts", "cluster", cluster, "reason", reason)
                .increment();
    }

    private Counter counter(Series wanted) {
        return counters.computeIfAbsent(wanted, series -> {
            Tags tags = Tags.of("cluster", cluster, "result", series.success ? "success" : "failure");
            return series.kind == null
                    ? meters.counter("podledger.ingest.markers", tags)
                    : meters.counter(
                            "podledger.ingest.publishes",
                            tags.and("kind", series.kind.toString(), "action", series.action));
        });
    }
}
