package io.podledger.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CatchUpTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);

    private final MockConsumer<String, String> consumer = new MockConsumer<>("earliest");
    private final List<Long> read = new ArrayList<>();

    @BeforeEach
    void assign() {
        consumer.assign(List.of(PARTITION));
        consumer.updateBeginningOffsets(Map.of(PARTITION, 0L));
        consumer.updateEndOffsets(Map.of(PARTITION, 2L));
    }

    @Test
    void shouldLeaveWhatCameAfterTheEndForTheNextRead() {
        IntStream.range(0, 3).forEach(offset -> consumer.addRecord(new ConsumerRecord<>("t", 0, offset, "k", "v")));

        CatchUp.toEnd(consumer, Duration.ofMinutes(1), record -> read.add(record.offset()));

        assertThat(read).containsExactly(0L, 1L);
        assertThat(consumer.position(PARTITION)).isEqualTo(2);
        assertThat(consumer.paused()).isEmpty();
    }

    @Test
    void shouldBePatientWhileItPassesOverAnAbortedTransaction() {
        Duration patience = Duration.ofSeconds(1);
        long endNanos = System.nanoTime() + patience.multipliedBy(2).toNanos();
        var passing = new MockConsumer<String, String>("earliest") {
            @Override
            public synchronized ConsumerRecords<String, String> poll(Duration timeout) {
                long next = System.nanoTime() < endNanos ? position(PARTITION) + 1 : Long.MAX_VALUE;
                seek(PARTITION, next);
                return new ConsumerRecords<>(Map.of(), Map.of(PARTITION, new OffsetAndMetadata(next)));
            }
        };
        passing.assign(List.of(PARTITION));
        passing.seek(PARTITION, 0);

        CatchUp.until(passing, Map.of(PARTITION, Long.MAX_VALUE), partition -> true, patience, record -> {});

        assertThat(passing.position(PARTITION)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void shouldGiveUpOnATopicThatGivesNothing() {
        assertThatThrownBy(() -> CatchUp.toEnd(consumer, Duration.ZERO, record -> read.add(record.offset())))
                .hasMessage("t has given nothing for 0 s");
    }
}
