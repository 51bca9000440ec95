package io.podledger.aggregate.replay;

import io.podledger.aggregate.streams.Tail;
import io.podledger.model.Topic;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The events that Kafka has when the read begins. It writes nothing, and joins no group. */
public record KafkaLog(Tail.Opener tails, EventLog.Progress progress) implements EventLog {
    @Override
    public int partitions() {
        return tails.partitions();
    }

    @Override
    public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
        try (Tail tail = tails.open(Topic.EVENTS)) {
            List<Long> starts = tail.starts();
            List<Long> ends = tail.ends();
            double all = IntStream.range(0, partitions())
                    .mapToLong(i -> ends.get(i) - starts.get(i))
                    .sum();
            long[] done = {0};
            tail.readUntil(ends, wanted, entry -> {
                each.accept(entry);
                progress.reached(++done[0] / all);
            });
        }
    }
}
