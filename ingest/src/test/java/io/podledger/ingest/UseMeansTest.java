package io.podledger.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.event.MeanUse;
import io.podledger.model.event.PodSample;
import io.podledger.model.facts.NodeClasses;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UseMeansTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    private Instant now = START;
    private final Mirror mirror = new Mirror(() -> now, 1000, NodeClasses.USUAL_LABELS);
    private final UseMeans means = new UseMeans(mirror);

    @BeforeEach
    void publish() {
        mirror.resume();
    }

    @Test
    void shouldKeepEveryCoreSecondInMeansThatBecomeHourly() {
        for (int poll = 0; poll <= 3 * 120; poll++) {
            poll(30 * poll, poll % 2 == 0 ? 1000 : 3000);
        }

        List<MeanUse> sent = sent();

        assertThat(sent.stream()
                        .mapToLong(mean -> mean.nanocores()
                                * Duration.between(mean.since(), mean.until()).toSeconds())
                        .sum())
                .isEqualTo(2000L * 3 * 3600);
        assertThat(sent)
                .hasSizeLessThan(12)
                .last()
                .returns(START.plusSeconds(2 * 3600), MeanUse::since)
                .returns(2000L, MeanUse::nanocores);
    }

    @Test
    void shouldLetNoSampleStandForATimeInWhichNoneWasTaken() {
        poll(0, 1);
        poll(30, 1);
        now = START.plusSeconds(60);
        means.add(List.of(), now);
        poll(90, 1);
        poll(3000, 1);
        means.flush();

        assertThat(sent())
                .map(mean -> Duration.between(START, mean.since()).toSeconds() + "-"
                        + Duration.between(START, mean.until()).toSeconds())
                .containsExactly("0-30", "60-90", "2700-3000");
    }

    private void poll(int second, long nanocores) {
        now = START.plusSeconds(second);
        var sample = new PodSample(
                "p",
                "p",
                AppRef.of(GroupKind.POD, "p"),
                null,
                now,
                15_000,
                List.of(new PodSample.Part("c", null, nanocores, 1L, 0, 0)));
        means.add(List.of(new UseMeans.Sampled("ns", sample, START)), now);
    }

    private List<MeanUse> sent() {
        return mirror.drain().stream()
                .flatMap(change ->
                        change instanceof MirrorChange.Measured measured ? measured.pods().stream() : Stream.empty())
                .toList();
    }
}
