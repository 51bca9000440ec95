package io.podledger.ingest.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final TopicPartition EVENTS = new TopicPartition("events", 0);
    private static final TopicPartition LEASES = new TopicPartition("ingesters", 0);

    private long seconds;
    private final Backlog backlog = new Backlog(() -> TimeUnit.SECONDS.toNanos(seconds));

    @Test
    void shouldWaitOutAnOutageAndGiveUpOnlyOnAPartitionThatStaysBehind() {
        backlog.sent(EVENTS);
        seconds += 3600;
        assertThat(backlog.isHeldUp()).isTrue();
        assertThat(backlog.stuck()).isEmpty();

        renewLeasesFor(25);
        assertThat(backlog.stuck()).isEmpty();
        renewLeasesFor(15);
        assertThat(backlog.stuck()).contains(EVENTS);

        backlog.answered(EVENTS);
        assertThat(backlog.isHeldUp()).isFalse();
    }

    private void renewLeasesFor(int time) {
        for (long end = seconds + time; seconds < end; seconds += 5) {
            backlog.sent(LEASES);
            backlog.answered(LEASES);
        }
    }
}
