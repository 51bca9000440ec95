package io.podledger.api.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Gives podledger's meters their help texts, which are all in one file. */
public final class MetricHelp implements MeterFilter {

    private static final String OURS = "podledger.";
    private static final Properties TEXTS = new Properties();

    static {
        try (InputStream file = requireNonNull(MetricHelp.class.getResourceAsStream("/metrics.properties"))) {
            TEXTS.load(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A metric with no text of its own has that of its family. */
    static String of(String metric) {
        return TEXTS.getProperty(metric, TEXTS.getProperty(metric.split("_", 2)[0], ""));
    }

    @Override
    public Meter.Id map(Meter.Id id) {
        return id.getName().startsWith(OURS)
                ? new Meter.Id(
                        id.getName(),
                        Tags.of(id.getTags()),
                        id.getBaseUnit(),
                        of(id.getName().substring(OURS.length()).replace('.', '_')),
                        id.getType())
                : id;
    }
}
