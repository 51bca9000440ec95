package io.podledger.audit.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.event.NewerSchema;
import io.podledger.model.output.ApplicationRecord;
import io.podledger.model.output.Completion;
import io.podledger.model.output.HeartbeatRecord;
import io.podledger.model.output.NamespaceRecord;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the output topics say.
 *
 * @param settled by partition, the offset of an event whose outputs, and those of all before it, are in here
 * @param tables the last value of each key that has no tombstone
 * @param history the topics that are too long for the heap
 */
public record LiveTopics(Map<Integer, Long> settled, Map<Place, JsonNode> tables, Records history) {
    private static final Map<Topic, Class<?>> RECORDS = Map.of(
            Topic.HEARTBEATS,
            HeartbeatRecord.class,
            Topic.NAMESPACES,
            NamespaceRecord.class,
            Topic.APPLICATIONS,
            ApplicationRecord.class,
            Topic.COMPLETIONS,
            Completion.class);

    public record Place(Topic topic, int partition, String key) {}

    /** Reads a topic to its end. */
    public interface Records {
        void read(Topic topic, Consumer<Tail.Entry> each);

        static Records of(Tail.Opener tails) {
            return (topic, each) -> {
                try (Tail tail = tails.open(topic)) {
                    tail.readUntil(tails.highWatermarks(topic), partition -> true, each);
                }
            };
        }
    }

    /** The heartbeats are read first, so that the tables are at least as far on. */
    public static LiveTopics read(Records topics) {
        var settled = new HashMap<Integer, Long>();
        topics.read(Topic.HEARTBEATS, entry -> {
            long offset = offsetOf(parse(Topic.HEARTBEATS, entry.value()));
            // The last, and not the highest: the log may have been copied to lower offsets.
            settled.compute(entry.partition(), (partition, last) -> offset < 0 && last != null ? last : offset);
        });
        var tables = new HashMap<Place, JsonNode>();
        for (Topic topic : List.of(Topic.NAMESPACES, Topic.APPLICATIONS)) {
            topics.read(
                    topic,
                    entry -> tables.compute(
                            new Place(topic, entry.partition(), entry.keyText()),
                            (place, old) -> entry.value() == null ? null : parse(topic, entry.value())));
        }
        if (settled.isEmpty()) {
            // The heartbeats have expired, so nothing has run for an hour, and the topics are at rest.
            tables.forEach((place, value) -> settled.merge(place.partition, offsetOf(value), Math::max));
        }
        return new LiveTopics(settled, tables, topics);
    }

    long settled(int partition) {
        return settled.getOrDefault(partition, -1L);
    }

    static long offsetOf(JsonNode record) {
        return record.at("/position/offset").asLong(-1);
    }

    static @Nullable JsonNode parse(@Nullable String value) {
        return value == null ? null : parse(Topic.COMPLETIONS, value.getBytes(UTF_8));
    }

    static JsonNode parse(Topic topic, byte @Nullable [] value) {
        try {
            JsonNode record = value == null ? MissingNode.getInstance() : Json.MAPPER.readTree(value);
            NewerSchema.refuse(record.path("schema").bigIntegerValue(), requireNonNull(RECORDS.get(topic)));
            return record;
        } catch (IOException e) {
            return TextNode.valueOf("not JSON");
        }
    }
}
