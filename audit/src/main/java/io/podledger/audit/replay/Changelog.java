package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The books as the running service has committed them. */
final class Changelog {
    private final Map<Integer, NavigableMap<String, byte[]>> partitions = new HashMap<>();

    /** Only what {@link #compare} looks at is kept. */
    Changelog(Tail.Opener tails) {
        try (Tail tail = tails.open(StreamsNames.ledgerChangelog(tails.prefix()))) {
            tail.readUntil(tail.ends(), partition -> true, entry -> {
                if (entry.keyText().matches("(?s)[mctnaokx]/.*")) {
                    partitions
                            .computeIfAbsent(entry.partition(), partition -> new TreeMap<>())
                            .compute(entry.keyText(), (key, old) -> entry.value());
                }
            });
        }
    }

    /** The offset of the last event that a partition reflects, or -1. */
    long applied(int partition) {
        return Entries.header(reader(partition)).applied();
    }

    /**
     * Compares the present figures of each cluster that both have opened, and returns how many entries that was.
     *
     * @param wholeLog the replay began where the books did, so what has accrued must agree too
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
                    StoreKeys.namespaces(name),
                    (one, other) -> Map.of("figures", one.figures(), "objects", one.objects()));
            checked += sides.compare(
                    StoreKeys.applications(name), (one, other) -> Map.of("figures", one.figures(), "pods", one.pods()));
            for (GroupKind kind : cluster.value().watches().keySet()) {
                checked += sides.compare(
                        StoreKeys.objects(name, kind),
                        (one, other) -> Map.of("uid", one.object().meta().uid()));
            }
            if (wholeLog) {
                checked += sides.compare(StoreKeys.decisions(name), (one, other) -> one);
            }
            Instant now = requireNonNull(replayed.get(StoreKeys.progress(name))).clock();
            for (Subject.Type type : Subject.Type.values()) {
                checked += sides.compare(
                        StoreKeys.accounts(name, type), (one, other) -> accountAt(one, other, now, wholeLog));
            }
        }
        return checked;
    }

    /** An account that holds nothing may have expired, and begun again from nothing. */
    private static @Nullable Object accountAt(Account one, @Nullable Account other, Instant now, boolean wholeLog) {
        if (wholeLog && other != null && one.opened().equals(other.opened())) {
            return Map.of(
                    "figures", one.figures(),
                    "resourceSeconds",
                            Stream.of(Balance.Basis.values())
                                    .collect(Collectors.toMap(
                                            basis -> basis,
                                            basis -> Consumption.seconds(
                                                    one.latest().accruedBy(now, basis)))));
        }
        return one.figures().equals(Figures.NONE) ? null : one.figures();
    }

    /** What of an entry must agree, given its counterpart. Null stands for an entry that need not be there. */
    private interface Essence<T> {
        @Nullable
        Object of(T one, @Nullable T other);
    }

    private record Sides(StoreReader live, StoreReader replayed, BiConsumer<String, String> differ) {
        <T> int compare(Range<T> range, Essence<T> essence) {
            var names = new TreeSet<String>();
            for (StoreReader side : List.of(live, replayed)) {
                try (Cursor<T> rows = side.scan(range, null)) {
                    rows.forEachRemaining(row -> names.add(row.name()));
                }
            }
            for (String name : names) {
                T found = live.get(range.key(name));
                T expected = replayed.get(range.key(name));
                Object is = found == null ? null : essence.of(found, expected);
                Object should = expected == null ? null : essence.of(expected, found);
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
        var fields = new TreeSet<String>();
        Stream.of(is, should).forEach(side -> side.fieldNames().forEachRemaining(fields::add));
        return fields.stream()
                .filter(field -> !is.path(field).equals(should.path(field)))
                .findFirst()
                .map(field -> firstDifference(
                        path.isEmpty() ? field : path + " " + field, is.path(field), should.path(field)))
                .orElseGet(() -> path + " is " + is.asText("0") + ", and the log gives " + should.asText("0"));
    }

    private StoreReader reader(int partition) {
        NavigableMap<String, byte[]> entries = partitions.getOrDefault(partition, new TreeMap<>());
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
