package io.podledger.audit.replay;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.HeldRecord;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The books as the running service has committed them. */
final class Changelog {
    private static final String ANNOUNCED = StoreKeys.announced("").prefix().substring(0, 2);

    private final Map<Integer, NavigableMap<String, byte[]>> partitions = new HashMap<>();

    Changelog(Tail.Opener tails) {
        this(each -> {
            try (Tail tail = tails.open(StreamsNames.ledgerChangelog(tails.prefix()))) {
                tail.readUntil(tail.ends(), partition -> true, each);
            }
        });
    }

    /** It leaves out the ids of the announced runs, which alone grow with the past. Throws a Failure for another release's state. */
    Changelog(Consumer<Consumer<Tail.Entry>> records) {
        records.accept(entry -> {
            if (!entry.keyText().startsWith(ANNOUNCED)) {
                entries(entry.partition()).compute(entry.keyText(), (key, old) -> entry.value());
            }
        });
        partitions.forEach((partition, entries) -> {
            Range<HeldRecord> waiting = StoreKeys.heldRecords();
            if (entries.containsKey(StoreKeys.UPGRADE)
                    || !entries.subMap(waiting.prefix(), waiting.end()).isEmpty()) {
                throw Failure.unavailable("the state is being upgraded: let `podledger serve` finish that first");
            }
            if (!entries.containsKey(StoreKeys.header().text())
                    || sound(partition, StoreKeys.header()).isPresent()) {
                Entries.header(reader(partition));
            }
        });
    }

    NavigableMap<String, byte[]> entries(int partition) {
        return partitions.computeIfAbsent(partition, number -> new TreeMap<>());
    }

    /** Empty if it is absent or damaged. */
    <T> Optional<T> sound(int partition, Key<T> key) {
        return Optional.ofNullable(entries(partition).get(key.text())).flatMap(value -> decoded(value, key.type()));
    }

    static <T> Optional<T> decoded(byte[] value, Class<T> type) {
        try {
            return Optional.of(Codec.decode(value, type));
        } catch (RuntimeException damaged) {
            return Optional.empty();
        }
    }

    /** The offset of the last event that a partition reflects, or -1. */
    long applied(int partition) {
        return Entries.header(reader(partition)).applied();
    }

    /**
     * Compares the present figures of each cluster that both have opened, and returns how many entries that was.
     *
     * @param wholeLog the replay began where the books did, so the decisions must agree too
     * @param differ takes a key, and what is wrong with it
     */
    long compare(int partition, StoreReader replayed, boolean wholeLog, BiConsumer<String, String> differ) {
        StoreReader live = reader(partition);
        long checked = 0;
        for (Row<ClusterEntry> cluster : replayed.rows(StoreKeys.clusters())) {
            if (cluster.value().phase() != ClusterEntry.Phase.OPEN) {
                continue;
            }
            String name = cluster.name();
            var sides = new Sides(live, replayed, differ);
            checked += sides.compare(
                    StoreKeys.namespaces(name), one -> Map.of("figures", one.figures(), "objects", one.objects()));
            checked += sides.compare(
                    StoreKeys.applications(name), one -> Map.of("figures", one.figures(), "pods", one.pods()));
            for (GroupKind kind : cluster.value().watches().keySet()) {
                checked += sides.compare(
                        StoreKeys.objects(name, kind),
                        one -> Map.of("uid", one.object().meta().uid()));
            }
            if (wholeLog) {
                checked += sides.compare(StoreKeys.decisions(name), one -> one);
            }
            checked += sides.compare(StoreKeys.teamShares(name), one -> one);
        }
        return checked;
    }

    private record Sides(StoreReader live, StoreReader replayed, BiConsumer<String, String> differ) {
        /** The essence is what of an entry must agree. */
        <T> int compare(Range<T> range, Function<T, Object> essence) {
            var names = new TreeSet<String>();
            for (StoreReader side : List.of(live, replayed)) {
                try (Cursor<T> rows = side.scan(range, null)) {
                    rows.forEachRemaining(row -> names.add(row.name()));
                }
            }
            for (String name : names) {
                T found = live.get(range.key(name));
                T expected = replayed.get(range.key(name));
                Object is = found == null ? null : essence.apply(found);
                Object should = expected == null ? null : essence.apply(expected);
                if (!Objects.equals(is, should)) {
                    differ.accept(range.key(name).text(), describe(is, should));
                }
            }
            return names.size();
        }
    }

    /** The first field that differs. */
    private static String describe(@Nullable Object is, @Nullable Object should) {
        if (is == null || should == null) {
            return is == null ? "it is missing" : "the log gives no such entry";
        }
        return firstDifference("", Json.tree(is), Json.tree(should));
    }

    private static String firstDifference(String path, JsonNode is, JsonNode should) {
        return Findings.fieldsThatDiffer(is, should)
                .findFirst()
                .map(field -> firstDifference(
                        path.isEmpty() ? field : path + " " + field, is.path(field), should.path(field)))
                .orElseGet(() -> path + " is " + is.asText("0") + ", and the log gives " + should.asText("0"));
    }

    StoreReader reader(int partition) {
        NavigableMap<String, byte[]> entries = entries(partition);
        return new StoreReader() {
            @Override
            public <T> @Nullable T get(Key<T> key) {
                byte[] value = entries.get(key.text());
                return value == null ? null : Entries.decode(key.text(), value, key.type());
            }

            @Override
            public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
                return Cursor.over(
                        entries.subMap(range.start(after), range.end())
                                .entrySet()
                                .iterator(),
                        entry -> new Row<>(
                                entry.getKey().substring(range.prefix().length()),
                                Entries.decode(entry.getKey(), entry.getValue(), range.type())),
                        () -> {});
            }
        };
    }
}
