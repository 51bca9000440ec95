package io.podledger.aggregate.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.junit.jupiter.api.Test;

class CommitPacerTest {
    private final MockProcessorContext<String, String> context = new MockProcessorContext<>();
    private final CommitPacer pace = new CommitPacer(context);

    @Test
    void shouldCommitSoonUnlessPollsComeBackFull() {
        assertThat(context.scheduledPunctuators()).isEmpty();
        poll(CommitPacer.POLL_RECORDS);
        pace.worked();
        pace.worked();
        assertThat(context.scheduledPunctuators()).hasSize(1);
        var timer = context.scheduledPunctuators().get(0);

        timer.getPunctuator().punctuate(0);
        assertThat(context.committed()).isFalse();

        poll(3);
        timer.getPunctuator().punctuate(0);
        assertThat(context.committed())
                .as("after the short poll that ends a fetch")
                .isFalse();
        poll(0);
        poll(0);
        timer.getPunctuator().punctuate(0);
        assertThat(context.committed()).isTrue();

        pace.rest();
        assertThat(timer.cancelled()).isTrue();
    }

    private static void poll(int count) {
        var record = new ConsumerRecord<>("events", 0, 0, new byte[0], new byte[0]);
        new CommitPacer.Polls()
                .onConsume(new ConsumerRecords<>(
                        Map.of(new TopicPartition("events", 0), Collections.nCopies(count, record)), Map.of()));
    }
}
