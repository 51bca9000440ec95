package io.podledger.audit.archive;

import io.podledger.kafka.Tail;
import io.podledger.model.Topic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The events that Kafka has when the read begins. It writes nothing, and joins no group.
 *
 * @param starts for each partition; absent for the first that it has
 */
public record KafkaLog(
        Tail.Opener tails,
        EventLog.Progress progress,
        @Nullable List<Long> starts) implements EventLog {
    /** To read so many records is as quick as to search among them. */
    private static final int NEAR = 2000;

    public KafkaLog(Tail.Opener tails, EventLog.Progress progress) {
        this(tails, progress, null);
    }

    @Override
    public int partitions() {
        return tails.partitions();
    }

    @Override
    public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
        try (Tail tail = tails.open(Topic.EVENTS)) {
            List<Long> from = starts == null ? tail.starts() : starts;
            List<Long> ends = tail.ends();
            tail.seek(from);
            double all = IntStream.range(0, partitions())
                    .mapToLong(i -> ends.get(i) - from.get(i))
                    .sum();
            long[] done = {0};
            tail.readUntil(ends, wanted, entry -> {
                each.accept(entry);
                progress.reached(++done[0] / all);
            });
        }
    }

    /** By halving. Kafka's own timestamps say when a record was written, which for an imported log is all one time. */
    @Override
    public Optional<EventLog> from(Instant time) {
        try (Tail tail = tails.open(Topic.EVENTS)) {
            List<Long> first = tail.starts();
            var low = new ArrayList<>(first);
            var high = new ArrayList<>(tail.ends());
            while (IntStream.range(0, partitions()).anyMatch(i -> high.get(i) - low.get(i) > NEAR)) {
                List<Long> middle = IntStream.range(0, partitions())
                        .mapToObj(i -> (low.get(i) + high.get(i)) / 2)
                        .toList();
                Map<Integer, Tail.Entry> found = tail.at(middle);
                for (int i = 0; i < partitions(); i++) {
                    Tail.Entry entry = found.get(i);
                    (entry != null && EventHead.isBefore(entry, time) ? low : high).set(i, middle.get(i));
                }
            }
            return low.equals(first) ? Optional.empty() : Optional.of(new KafkaLog(tails, progress, low));
        }
    }
}
