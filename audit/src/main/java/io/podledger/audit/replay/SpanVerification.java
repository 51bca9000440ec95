package io.podledger.audit.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.history.table.Database;
import io.podledger.model.Instants;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares the spans and the blind intervals on the topic with those of a replay that has come as far. */
record SpanVerification(Database database, LiveSpans live, LogHead head, AuditWindow window, Findings findings) {
    /** All that a replay from a snapshot knows of a thing that was there already: its owners may have gone by then. */
    private static final Set<String> FIGURES = Set.of("amount", "placedAt", "until", "nodeClass", "team");

    /**
     * The time of one cluster on one partition that both sides have by the same rules.
     *
     * @param seams where either began to fold from what it found
     */
    private record Shared(TimeRange range, NavigableSet<Instant> seams) {}

    void compare(DiskTopic replayed) {
        var known = new HashMap<Map.Entry<Integer, String>, Shared>();
        BiFunction<Integer, String, Shared> shared = (partition, cluster) ->
                known.computeIfAbsent(Map.entry(partition, cluster), key -> sharedOf(partition, cluster));
        DiskTopic published = pieces(live::forEach, shared, true);
        published.forEachRepeated(again ->
                findings.differ(new Place(Topic.SPANS, again.partition(), again.key()), "two spans count that time"));
        long same = published.compareWith(
                pieces(each -> replayed.forEach(entry -> each.accept(entry, LiveSpans.decoded(entry))), shared, false),
                mismatch -> {
                    JsonNode found = LiveTopics.parse(mismatch.found());
                    JsonNode wanted = LiveTopics.parse(mismatch.wanted());
                    if (found != null
                            && wanted != null
                            && found.has("foundThere")
                            && Findings.fieldsThatDiffer(found, wanted).noneMatch(FIGURES::contains)) {
                        findings.notVerifiable++;
                    } else {
                        findings.compare(
                                new Place(Topic.SPANS, mismatch.partition(), mismatch.key()),
                                found,
                                wanted,
                                Set.of("foundThere"));
                    }
                });
        findings.checked += same;
    }

    /** Cut alike on both sides: when an open span is cut at midnight depends on when its fold last started. */
    private DiskTopic pieces(
            Consumer<BiConsumer<DiskTopic.Entry, @Nullable Versioned>> records,
            BiFunction<Integer, String, Shared> shared,
            boolean isLive) {
        var pieces = new DiskTopic(database, DiskTopic.Keep.LAST);
        records.accept((entry, record) -> {
            // Measured use is sampled, and no audit vouches for it.
            if (record instanceof Span span && span.type() != Span.Type.USED) {
                Shared both = shared.apply(entry.partition(), span.cluster());
                TimeRange range = new TimeRange(span.since(), span.untilOr(Instant.MAX)).within(both.range);
                if (isLive
                        && range.isEmpty()
                        && span.since().isBefore(both.range.since())
                        && span.untilOr(Instant.MAX).isAfter(window.start())) {
                    findings.notVerifiable++;
                }
                for (TimeRange part : range.cutAt(both.seams)) {
                    for (Span day : span.from(part.since()).before(part.until()).byDay()) {
                        pieces.add(new DiskTopic.Entry(entry.partition(), day.id(), essence(day, both)));
                    }
                }
            } else if (record == null
                    || (record instanceof ControlRecord.Blind gap
                            && isWithin(gap, shared.apply(entry.partition(), gap.cluster()).range))) {
                pieces.add(entry);
            }
        });
        return pieces;
    }

    private static boolean isWithin(ControlRecord.Blind gap, TimeRange range) {
        return gap.since().isAfter(range.since()) && !gap.until().isAfter(range.until());
    }

    private static String essence(Span span, Shared both) {
        var json = (ObjectNode) Json.tree(span);
        json.remove(List.of("sinceOffset", "placedAtOffset", "untilOffset"));
        Instant seam = both.seams.floor(span.since());
        if (seam != null && !span.createdAt().isAfter(seam)) {
            json.put("foundThere", true).remove("createdAt");
        }
        return json.toString();
    }

    private Shared sharedOf(int partition, String cluster) {
        LiveSpans.Lane lane = live.lane(partition, cluster);
        ProgressEntry progress = head.replay().store(partition).get(StoreKeys.progress(cluster));
        var seams = new TreeSet<>(lane.starts);
        seams.addAll(lane.edges);
        seams.add(lane.upgraded().sumsUntil());
        Instant since = Instants.later(window.start(), lane.upgraded().sumsUntil());
        if (head.isMissing(partition, cluster)) {
            Instant opened = head.wholeSince(partition, cluster);
            seams.add(opened);
            since = Instants.later(since, opened);
        }
        ControlRecord.Watermark mark = lane.watermark;
        Instant until = mark != null ? mark.asOf() : progress != null ? progress.clock() : Instant.EPOCH;
        return new Shared(
                new TimeRange(
                        Instants.later(since, mark == null ? Instant.EPOCH : mark.horizon()),
                        Instants.earlier(window.end(), until)),
                seams);
    }
}
