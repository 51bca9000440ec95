package io.podledger.aggregate.streams;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StallTest {
    @ParameterizedTest
    @CsvSource({
        "UNKNOWN_SERVER_ERROR, true",
        "COORDINATOR_LOAD_IN_PROGRESS, true",
        "CONCURRENT_TRANSACTIONS, true",
        "INVALID_TXN_STATE, true",
        "PRODUCER_FENCED, true",
        "INVALID_TRANSACTION_TIMEOUT, false",
        "TRANSACTIONAL_ID_AUTHORIZATION_FAILED, false",
        "MESSAGE_TOO_LARGE, false"
    })
    void shouldJudgeABrokersAnswerAlikeAsAnExceptionAndInWords(Errors answer, boolean stall) {
        var inWords = new KafkaException("Unhandled error in EndTxnResponse: " + answer.message());

        assertThat(Stall.caused(new StreamsException("commit", inWords))).isEqualTo(stall);
        assertThat(Stall.caused(new StreamsException("commit", answer.exception())))
                .isEqualTo(stall);
    }

    @Test
    void shouldNotTakeAFaultOfTheFoldForAStall() {
        assertThat(Stall.caused(new StreamsException("process", new IllegalStateException())))
                .isFalse();
    }
}
