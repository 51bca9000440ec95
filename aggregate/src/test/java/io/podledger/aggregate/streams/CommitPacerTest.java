package io.podledger.aggregate.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.streams.CommitPacer.Urgency;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitPacerTest {

    private static final long LATER = CommitPacer.LEAST_APART.toMillis();
    private final MockProcessorContext<String, String> context = new MockProcessorContext<>();
    private final CommitPacer pace = new CommitPacer(context);

    @BeforeEach
    void catchUp() {
        IntStream.range(0, CommitPacer.SHORT_POLLS_TO_CATCH_UP).forEach(poll -> poll(0));
        context.setCurrentSystemTimeMs(0);
        // The second is as early as a commit may be.
        IntStream.range(0, 2).forEach(commit -> commitsAt(0, Urgency.A_CALLER));
    }

    @Test
    void shouldCommitEachBatchAsItComesAfterOneThatWasLate() {
        assertThat(LongStream.of(1000, 1290, 1300, 1450, 1600).mapToObj(time -> commitsAt(time, Urgency.CONSUMERS)))
                .containsOnly(true);
    }

    @Test
    void shouldKeepCommitsApartOnAverageHoweverManyPollsCome() {
        assertThat(LongStream.rangeClosed(1, 100 * LATER).filter(time -> commitsAt(time, Urgency.CONSUMERS)))
                .hasSize(100);
    }

    @Test
    void shouldNotWaitForAClockThatWasSetBack() {
        commitsAt(1_000_000, Urgency.CONSUMERS);
        commitsAt(0, Urgency.CONSUMERS);

        assertThat(commitsAt(LATER, Urgency.CONSUMERS)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"LIST, false", "ADD, true", "UPDATE, true"})
    void shouldHurryForAChangeAndNotForThePartsOfAList(Event.Action action, boolean hurries) {
        var pod = new KubeObject(GroupKind.POD, Meta.bare("data", "p", "uid"), null, null);

        assertThat(commitsAt(LATER, Urgency.of(new Event.Seen("c", 1, Instant.EPOCH, action, pod))))
                .isEqualTo(hurries);
    }

    @Test
    void shouldCommitOnceAPollIsWorkedOff() {
        context.setCurrentSystemTimeMs(LATER);
        poll(2);
        pace.processed(Urgency.CONSUMERS);
        assertThat(context.committed()).isFalse();

        pace.processed(Urgency.NOBODY);

        assertThat(context.committed()).isTrue();
    }

    @Test
    void shouldKeepCommitsApartUnlessACallerWaits() {
        poll(1);
        pace.processed(Urgency.CONSUMERS);
        assertThat(context.committed()).isFalse();

        poll(1);
        pace.processed(Urgency.A_CALLER);

        assertThat(context.committed()).isTrue();
    }

    @Test
    void shouldCommitWhatCameTooSoonByItsTimer() {
        poll(1);
        pace.processed(Urgency.CONSUMERS);

        timer().getPunctuator().punctuate(LATER);

        assertThat(context.committed()).isTrue();
        pace.rest();
        assertThat(timer().cancelled()).isTrue();
    }

    @Test
    void shouldLeaveSamplesAndABacklogToTheLongInterval() {
        context.setCurrentSystemTimeMs(LATER);
        poll(1);
        pace.processed(Urgency.NOBODY);
        assertThat(context.committed()).isFalse();

        poll(CommitPacer.POLL_RECORDS);
        pace.processed(Urgency.CONSUMERS);
        poll(3);
        timer().getPunctuator().punctuate(LATER);
        assertThat(context.committed())
                .as("after the short poll that ends a fetch")
                .isFalse();

        poll(0);
        poll(0);
        timer().getPunctuator().punctuate(LATER);
        assertThat(context.committed()).isTrue();
    }

    private boolean commitsAt(long millis, Urgency urgency) {
        context.setCurrentSystemTimeMs(millis);
        poll(1);
        pace.processed(urgency);
        boolean committed = context.committed();
        pace.rest();
        context.resetCommit();
        return committed;
    }

    private MockProcessorContext.CapturedPunctuator timer() {
        return context.scheduledPunctuators().get(context.scheduledPunctuators().size() - 1);
    }

    private static void poll(int count) {
        var record = new ConsumerRecord<>("events", 0, 0, new byte[0], new byte[0]);
        new CommitPacer.Polls()
                .onConsume(new ConsumerRecords<>(
                        Map.of(new TopicPartition("events", 0), Collections.nCopies(count, record)), Map.of()));
    }
}
