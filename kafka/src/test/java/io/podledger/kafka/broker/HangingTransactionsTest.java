package io.podledger.kafka.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class HangingTransactionsTest {
    @Test
    void shouldAbortOnlyWhatHangsWithAChangelogAndThatLast() {
        AbortTransactionSpec changelog = open("ledger-changelog", 1, 7);
        AbortTransactionSpec withIt = open("applications", 1, 7);
        AbortTransactionSpec committedEarlier = open("completions", 1, 6);
        AbortTransactionSpec anothers = open("completions", 2, 7);

        assertThat(HangingTransactions.stuck(List.of(changelog, withIt, committedEarlier, anothers)))
                .containsExactly(withIt, changelog);
    }

    private static AbortTransactionSpec open(String topic, long producer, int epoch) {
        return new AbortTransactionSpec(new TopicPartition(topic, 0), producer, (short) epoch, 0);
    }
}
