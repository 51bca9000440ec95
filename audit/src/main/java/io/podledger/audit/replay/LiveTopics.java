package io.podledger.audit.replay;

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
import java.util.ArrayList;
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
 */
public record LiveTopics(Map<Integer, Long> settled, Map<Place, JsonNode> tables, List<Published> completions) {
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

    public record Published(Place place, JsonNode value) {}

    /** The heartbeats are read first, so that the tables are at least as far on. */
    public static LiveTopics read(Tail.Opener tails) {
        var settled = new HashMap<Integer, Long>();
        read(
                tails,
                Topic.HEARTBEATS,
                record -> settled.merge(record.place.partition, offsetOf(record.value), Math::max));
        var tables = new HashMap<Place, JsonNode>();
        for (Topic topic : List.of(Topic.NAMESPACES, Topic.APPLICATIONS)) {
            read(
                    tails,
                    topic,
                    record -> tables.compute(
                            record.place, (place, old) -> record.value.isMissingNode() ? null : record.value));
        }
        var completions = new ArrayList<Published>();
        read(tails, Topic.COMPLETIONS, completions::add);
        if (settled.isEmpty()) {
            // The heartbeats have expired, so nothing has run for an hour, and the topics are at rest.
            tables.forEach((place, value) -> settled.merge(place.partition, offsetOf(value), Math::max));
        }
        return new LiveTopics(settled, tables, completions);
    }

    static long offsetOf(JsonNode record) {
        return record.at("/position/offset").asLong(-1);
    }

    private static void read(Tail.Opener tails, Topic topic, Consumer<Published> each) {
        try (Tail tail = tails.open(topic)) {
            tail.readUntil(
                    tails.highWatermarks(topic),
                    partition -> true,
                    entry -> each.accept(new Published(
                            new Place(topic, entry.partition(), entry.keyText()), parse(topic, entry.value()))));
        }
    }

    private static JsonNode parse(Topic topic, byte @Nullable [] value) {
        try {
            JsonNode record = value == null ? MissingNode.getInstance() : Json.MAPPER.readTree(value);
            NewerSchema.refuse(record.path("schema").bigIntegerValue(), requireNonNull(RECORDS.get(topic)));
            return record;
        } catch (IOException e) {
            return TextNode.valueOf("not JSON");
        }
    }
}
