package io.podledger.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.Bench;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.replay.LiveTopics;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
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

    /** As they are now. */
    public static LiveTopics topicsOf(List<Bench.Published> published) {
        List<Bench.Published> records = List.copyOf(published);
        return LiveTopics.read((topic, each) -> records.stream()
                .filter(record -> record.topic() == topic)
                .forEach(record -> each.accept(new Tail.Entry(
                        0,
                        0,
                        record.key().getBytes(UTF_8),
                        record.value() == null ? null : Json.write(record.value())))));
    }
}
