package io.podledger.audit;

import io.podledger.aggregate.Bench;
import io.podledger.audit.archive.EventLog;
import io.podledger.kafka.Tail;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

public final class Logs {
    private Logs() {}

    /** The events that a bench has sent so far, from an offset on. */
    public static EventLog of(Bench bench, int offset) {
        List<Tail.Entry> kept = List.copyOf(bench.log.subList(offset, bench.log.size()));
        return new EventLog() {
            @Override
            public int partitions() {
                return 1;
            }

            @Override
            public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
                kept.forEach(each);
            }
        };
    }
}
