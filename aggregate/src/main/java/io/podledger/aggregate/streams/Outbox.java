package io.podledger.aggregate.streams;

import io.podledger.aggregate.ledger.Outputs;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a task's table records until its commit, and sends only the last of each key. Consumers see no earlier one sooner. */
final class Outbox implements Outputs {
    private record Place(Topic topic, String key) {}

    private final Outputs sink;
    private final Map<Place, Supplier<? extends Versioned>> waiting = new LinkedHashMap<>();

    Outbox(Outputs sink) {
        this.sink = sink;
    }

    @Override
    public void publish(Topic topic, String key, @Nullable Versioned value) {
        waiting.remove(new Place(topic, key));
        sink.publish(topic, key, value);
    }

    @Override
    public void update(Topic topic, String key, Supplier<? extends Versioned> value) {
        waiting.put(new Place(topic, key), value);
    }

    void flush() {
        waiting.forEach((place, value) -> sink.publish(place.topic, place.key, value.get()));
        waiting.clear();
    }
}
