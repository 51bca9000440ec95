package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.history.table.Database;
import io.podledger.model.Instants;
import io.podledger.model.Topic;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the completions that were announced with those of a replay. */
final class CompletionVerification {
    private final DiskTopic announced;
    private final DiskTopic replayed;
    private final AuditWindow window;

    CompletionVerification(Database database, LiveTopics.Records topics, AuditWindow window) {
        this.window = window;
        announced = new DiskTopic(database, DiskTopic.Keep.FIRST);
        replayed = new DiskTopic(database, DiskTopic.Keep.FIRST);
        topics.read(Topic.COMPLETIONS, entry -> {
            JsonNode run = LiveTopics.parse(Topic.COMPLETIONS, entry.value());
            if (isInWindow(timeOf(run, "observedAt"))) {
                announced.add(new DiskTopic.Entry(
                        entry.partition(),
                        entry.keyText() + "\n" + run.path("id").asText(),
                        entry.valueText()));
            }
        });
    }

    void addReplayed(int partition, String key, Completion run) {
        if (isInWindow(run.observedAt())) {
            replayed.add(partition, key + "\n" + run.id(), run);
        }
    }

    void compare(LiveTopics live, LiveSpans spans, LogHead head, Findings findings) {
        announced.forEachRepeated(again -> findings.differ(
                placeOf(again.partition(), again.key()), "run " + idOf(again.key()) + " was announced twice"));
        long same = announced.compareWith(replayed, mismatch -> {
            JsonNode found = LiveTopics.parse(mismatch.found());
            JsonNode wanted = LiveTopics.parse(mismatch.wanted());
            JsonNode run = found == null ? requireNonNull(wanted) : found;
            Place place = placeOf(mismatch.partition(), mismatch.key());
            String cluster = run.path("cluster").asText();
            LiveSpans.Lane lane = spans.lane(place.partition(), cluster);
            Instant opened = head.wholeSince(place.partition(), cluster);
            // What an earlier release announced stands, and the topic keeps no run for ever.
            if (beganBy(run, Instants.later(opened, lane.upgraded().at()))
                    || (found == null && lane.watermark != null && beganBy(run, lane.watermark.horizon()))) {
                findings.notVerifiable += found == null ? 0 : 1;
            } else if (found != null) {
                // Without its head, the log may be a copy with other offsets.
                findings.compare(place, found, wanted, opened.equals(Instant.EPOCH) ? Set.of() : Set.of("position"));
            } else if (LiveTopics.offsetOf(run) <= live.settled(place.partition())) {
                findings.differ(place, "run " + idOf(mismatch.key()) + " was never announced");
            }
        });
        findings.checked += same;
    }

    private boolean isInWindow(@Nullable Instant time) {
        return time == null || (!time.isBefore(window.start()) && time.isBefore(window.end()));
    }

    private static boolean beganBy(JsonNode run, Instant limit) {
        return Stream.of("observedAt", "meteredSince", "startedAt")
                .map(field -> timeOf(run, field))
                .anyMatch(time -> time != null && !time.isAfter(limit));
    }

    private static @Nullable Instant timeOf(JsonNode run, String field) {
        try {
            return Instant.parse(run.path(field).asText());
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static Place placeOf(int partition, String key) {
        return new Place(Topic.COMPLETIONS, partition, key.substring(0, key.indexOf('\n')));
    }

    private static String idOf(String key) {
        return key.substring(key.indexOf('\n') + 1);
    }
}
