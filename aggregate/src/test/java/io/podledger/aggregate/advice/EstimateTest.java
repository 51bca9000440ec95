package io.podledger.aggregate.advice;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.output.Checkpoint;
import io.podledger.model.output.Estimate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimateTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    private static final long GIB = 1L << 30;

    /** So many containers that no figure is raised to a pod's minimum. */
    private static final int NO_FLOOR = 1000;

    @ParameterizedTest
    @CsvSource({
        "CPU, 0m, 11, 10, 22, 10, 12",
        "CPU, 100m, 126, 125, 252, 125, 141",
        "CPU, 500m, 587, 585, 1174, 586, 660",
        "CPU, 1000m, 1168, 1165, 2336, 1167, 1314",
        "MEMORY, 100Mi, 126805489, 126552257, 253610978, 126773793, 142656175",
        "MEMORY, 512Mi, 628694953, 627439446, 1257389906, 628537808, 707281822",
        "MEMORY, 1Gi, 1238659775, 1236186166, 2477319550, 1238350168, 1393492246"
    })
    void shouldGiveVpasFiguresForConstantUse(
            ScaledResource resource, String use, long target, long lower1, long upper1, long lower8, long upper8) {
        long value = resource.of(Quantity.parse(use));
        assertThat(figures(steady(value, value, 1).learned(), resource)).containsExactly(target, lower1, upper1);
        assertThat(figures(steady(value, value, 8).learned(), resource)).containsExactly(target, lower8, upper8);
    }

    @ParameterizedTest
    @CsvSource({"1, 1552059466, 3110330274", "8, 1554776418, 1749560779"})
    void shouldBumpMemoryAfterAnOomKill(int days, long lower, long upper) {
        var learning = fresh();
        for (int minute = 0; minute <= days * 1440; minute++) {
            Instant time = START.plusSeconds(60L * minute);
            learning = learning.cpu(1, time).memory(GIB / 2, time);
            learning = minute % 1440 == 0 ? learning.oomKill(GIB, time) : learning;
        }
        assertThat(learning.instance().oomPeak()).isEqualTo(1288490188);
        assertThat(figures(learning.learned(), ScaledResource.MEMORY)).containsExactly(1555165137L, lower, upper);
    }

    @Test
    void shouldBumpByAtLeast100MiAndCountEachKillOnce() {
        var killed = fresh().memory(10 << 20, START).oomKill(50 << 20, START.plusSeconds(1));
        assertThat(killed.instance().oomPeak()).isEqualTo(150 << 20);
        assertThat(killed.oomKill(50 << 20, START.plusSeconds(1))).isEqualTo(killed);
        var later = fresh().memory(1, START.plus(Duration.ofHours(25)));
        assertThat(later.oomKill(GIB, START)).isEqualTo(later);
    }

    @Test
    void shouldCountASampleThatIsPolledTwiceOnce() {
        var once = fresh().cpu(100, START).memory(GIB, START);
        assertThat(once.cpu(100, START).memory(GIB, START)).isEqualTo(once);
        assertThat(once.learned().samples()).isOne();
    }

    @Test
    void shouldKeepOnlyTheHighestPeakOfADay() {
        var rising = fresh().memory(GIB / 4, START)
                .memory(GIB, START.plusSeconds(60))
                .memory(GIB / 2, START.plusSeconds(120));
        assertThat(rising.learned().memory())
                .isEqualTo(fresh().memory(GIB, START).learned().memory());
    }

    @Test
    void shouldForgetOldUseAndSurviveTheReferenceMoving() {
        var learning = fresh();
        for (int day = 0; day < 250; day++) {
            learning = learning.cpu(day < 244 ? 1000 : 100, START.plus(Duration.ofDays(day)));
        }
        assertThat(figures(learning.learned(), ScaledResource.CPU).get(0)).isEqualTo(126);
        assertThat(learning.learned().cpu().reference()).isEqualTo(START.plus(Duration.ofDays(202)));
    }

    @Test
    void shouldHaveTheWidestBoundsWithNoHistory() {
        Estimate first = Estimator.of(fresh().cpu(0, START).memory(1, START).learned(), 2, VpaFacts.Policy.DEFAULT);
        assertThat(first.target())
                .isEqualTo(Amount.of(Amount.CPU, 12).plus(Amount.of(Amount.MEMORY, 131072000)))
                .isEqualTo(first.lowerBound());
        assertThat(first.upperBound().get(Amount.CPU)).isEqualTo(100_000_000_000_000L);
    }

    @ParameterizedTest
    @CsvSource({"600m, 0, 600, 600, 1174", "0, 1, 587, 585, 1000", "2, 300m, 300, 300, 300"})
    void shouldApplyMinAllowedAndThenMaxAllowed(String least, String most, long target, long lower, long upper) {
        var policy = new VpaFacts.Policy(
                "*",
                "Auto",
                Map.of("cpu", Quantity.parse(least)),
                Map.of("cpu", Quantity.parse(most)),
                List.of("cpu"),
                "RequestsOnly");
        assertThat(Estimator.of(steady(500, GIB, 1).learned(), 1, policy))
                .isEqualTo(new Estimate(
                        Amount.of(Amount.CPU, target),
                        Amount.of(Amount.CPU, lower),
                        Amount.of(Amount.CPU, upper),
                        Amount.of(Amount.CPU, 587)));
    }

    @Test
    void shouldSaveAHistogramAsVpaDoesWithoutTheOpenPeak() {
        Checkpoint.SavedHistogram saved = Histogram.empty(Histogram.Scale.CORES)
                .plus(0.1, 0.3, START)
                .plus(1, 0.1, START)
                .saved();
        assertThat(saved).isEqualTo(new Checkpoint.SavedHistogram(START, 0.4, Map.of("8", 10_000L, "36", 3333L)));

        for (int days = 0; days < 2; days++) {
            var learning = steady(100, GIB, days);
            Histogram open = learning.instance()
                    .addOpenPeak(Histogram.empty(Histogram.Scale.BYTES), START.plus(Duration.ofDays(days)));
            assertThat(learning.learned().toCheckpoint(open).memoryHistogram().bucketWeights())
                    .isEqualTo(days == 0 ? Map.of() : Map.of("37", 10_000L));
        }
    }

    private static ContainerState.Learning fresh() {
        return new ContainerState.Learning(ContainerState.NEW, AggregateContainerState.NOTHING);
    }

    private static ContainerState.Learning steady(long millicores, long bytes, int days) {
        var learning = fresh();
        for (long minute = 0; minute <= days * 1440L; minute++) {
            learning = learning.cpu(millicores, START.plusSeconds(60 * minute))
                    .memory(bytes, START.plusSeconds(60 * minute));
        }
        return learning;
    }

    private static List<Long> figures(AggregateContainerState learned, ScaledResource resource) {
        Estimate estimate = Estimator.of(learned, NO_FLOOR, VpaFacts.Policy.DEFAULT);
        return Stream.of(estimate.target(), estimate.lowerBound(), estimate.upperBound())
                .map(amount -> amount.get(resource.key()).longValue())
                .toList();
    }
}
