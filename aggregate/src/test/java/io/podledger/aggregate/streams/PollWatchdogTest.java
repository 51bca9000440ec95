package io.podledger.aggregate.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollWatchdogTest {
    private final List<String> read = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"2,false", "301,true"})
    void shouldReadOnlyWhenTheMainConsumerLastPolled(double seconds, boolean stuck) {
        var watchdog = new PollWatchdog(() -> List.of(
                metric("records-lag", "consumer", 9999),
                metric("last-poll-seconds-ago", "restore-consumer", 9999),
                metric("last-poll-seconds-ago", "consumer", seconds)));

        assertThat(watchdog.isStuck()).isEqualTo(stuck);
        assertThat(read).containsOnly("last-poll-seconds-ago of consumer");
    }

    private Metric metric(String name, String client, double value) {
        return new Metric() {
            @Override
            public MetricName metricName() {
                return new MetricName(name, "consumer-metrics", "", Map.of("client-id", client));
            }

            @Override
            public Object metricValue() {
                read.add(name + " of " + client);
                return value;
            }
        };
    }
}
