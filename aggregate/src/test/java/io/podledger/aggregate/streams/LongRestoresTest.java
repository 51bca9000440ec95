package io.podledger.aggregate.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class LongRestoresTest {
    private Instant now = Instant.EPOCH;
    private final LongRestores restores = new LongRestores(() -> now);

    @Test
    void shouldNameOnlyAPartitionThatHasWaitedForAWholeMinute() {
        assertThat(troublesAt(0, 0, 3)).isEmpty();
        assertThat(troublesAt(30, 3)).isEmpty();
        assertThat(troublesAt(61, 0, 3))
                .containsExactly("partition 3 has not run for over a minute: it waits for Kafka to finish a rebalance");
        assertThat(troublesAt(62)).isEmpty();
    }

    @Test
    void shouldTellARestoreThatGoesOnFromOneThatIsStuck() {
        var changelog = new TopicPartition("changelog", 3);
        troublesAt(0, 3);
        restores.onRestoreStart(changelog, "ledger", 0, 900);
        assertThat(troublesAt(61, 3)).singleElement().asString().contains("the end of changelog", "find-hanging");

        restores.onBatchRestored(changelog, "ledger", 500, 500);
        assertThat(troublesAt(70, 3)).singleElement().asString().endsWith("still being restored from its changelog");

        restores.onRestoreEnd(changelog, "ledger", 900);
        assertThat(troublesAt(80, 3)).singleElement().asString().endsWith("a rebalance");
    }

    private List<String> troublesAt(int second, Integer... waiting) {
        now = Instant.ofEpochSecond(second);
        return restores.troubles(List.of(waiting));
    }
}
