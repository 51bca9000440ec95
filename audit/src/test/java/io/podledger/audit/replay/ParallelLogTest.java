package io.podledger.audit.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.audit.archive.EventLog;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelLogTest {
    private static final int RECORDS = 100_000;

    private final EventLog log = new EventLog() {
        @Override
        public int partitions() {
            return 3;
        }

        @Override
        public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
            var random = new Random(1);
            IntStream.range(0, RECORDS)
                    .forEach(offset -> each.accept(new Tail.Entry(random.nextInt(3), offset, null, null)));
        }
    };

    @Test
    void shouldPassOnEachPartitionWholeAndInOrder() {
        List<List<Long>> seen = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

        new ParallelLog(log, 2).read(entry -> seen.get(entry.partition()).add(entry.offset()), partition -> true);

        assertThat(seen).allSatisfy(offsets -> assertThat(offsets).isSorted());
        assertThat(seen.stream().mapToInt(List::size).sum()).isEqualTo(RECORDS);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, RECORDS - 1})
    void shouldThrowWhatAThreadFailedWith(int offset) {
        Consumer<Tail.Entry> failing = entry -> {
            if (entry.offset() == offset) {
                throw Failure.badInput("upgrade it");
            }
        };

        assertThatThrownBy(() -> new ParallelLog(log, 2).read(failing, partition -> true))
                .isInstanceOf(Failure.class)
                .hasMessage("upgrade it");
    }
}
