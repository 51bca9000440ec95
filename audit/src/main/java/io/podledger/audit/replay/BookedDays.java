package io.podledger.audit.replay;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.model.Instants;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;

/** How much history the books have. An older release recorded no setting, so they themselves must tell. */
public final class BookedDays {
    private static final String PROGRESS = StoreKeys.progress("").text();

    /** Each heartbeat has a cluster's progress written again, so the changelog's end has it. All of it would hold up the start. */
    private static final int LAST_RECORDS = 50_000;

    private BookedDays() {}

    /** The most of any cluster that was lately heard from, or 0 if there are no books. */
    public static long of(Tail.Opener tails) {
        String changelog = StreamsNames.ledgerChangelog(tails.prefix());
        if (!tails.has(changelog)) {
            return 0;
        }
        var latest = new HashMap<String, byte[]>();
        try (Tail tail = tails.open(changelog)) {
            List<Long> starts = tail.starts();
            List<Long> ends = tail.ends();
            tail.seek(IntStream.range(0, ends.size())
                    .mapToObj(i -> Math.max(starts.get(i), ends.get(i) - LAST_RECORDS))
                    .toList());
            tail.readUntil(ends, partition -> true, entry -> {
                if (entry.keyText().startsWith(PROGRESS)) {
                    latest.compute(entry.partition() + entry.keyText(), (key, old) -> entry.value());
                }
            });
        }
        return latest.values().stream()
                .flatMap(value -> Changelog.decoded(value, ProgressEntry.class).stream())
                .mapToLong(BookedDays::daysOf)
                .max()
                .orElse(0);
    }

    static long daysOf(ProgressEntry progress) {
        Instant opened = progress.opened();
        return opened == null
                ? 0
                : Duration.between(Instants.later(progress.horizon(), opened), progress.clock())
                        .toDays();
    }
}
