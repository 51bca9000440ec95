package io.podledger.api.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.query.usage.Gauges;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes gauges that are read at each scrape, in Prometheus's text format. */
public final class Exposition {
    private Exposition() {}

    public static String of(List<Gauges.Point> points) throws IOException {
        var byMetric = new TreeMap<String, Map<Labels, Double>>();
        points.forEach(point -> byMetric.computeIfAbsent(point.metric(), name -> new HashMap<>())
                .put(Labels.of(point.labels().toArray(String[]::new)), point.value()));
        MetricSnapshots.Builder snapshots = MetricSnapshots.builder();
        byMetric.forEach((metric, series) -> {
            GaugeSnapshot.Builder gauge =
                    GaugeSnapshot.builder().name("podledger_" + metric).help(MetricHelp.of(metric));
            series.forEach((labels, value) -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value)
                    .build()));
            snapshots.metricSnapshot(gauge.build());
        });
        var text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, snapshots.build());
        return text.toString(UTF_8);
    }
}
