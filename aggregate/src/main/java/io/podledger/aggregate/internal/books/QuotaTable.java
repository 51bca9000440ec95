package io.podledger.aggregate.internal.books;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.facts.QuotaFacts;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A namespace's quotas. They are all in its one record, which Kafka must be able to take. */
final class QuotaTable {
    static final Problem FULL = new Problem("", "its namespace has more quotas, or quota keys, than are followed");

    /** About a hundred quotas of six keys each. */
    private static final long MAX_WEIGHT = 64_000;

    private QuotaTable() {}

    /** Returns false, and leaves it out, if there is no room for it. */
    static boolean add(NamespaceBook book, String name, QuotaFacts quota) {
        if (weight(quota)
                        + book.quotas.values().stream()
                                .mapToLong(QuotaTable::weight)
                                .sum()
                > MAX_WEIGHT) {
            return false;
        }
        var quotas = new TreeMap<>(book.quotas);
        quotas.put(name, quota);
        book.quotas = quotas;
        return true;
    }

    static void remove(NamespaceBook book, String name) {
        var quotas = new TreeMap<>(book.quotas);
        quotas.remove(name);
        book.quotas = quotas;
    }

    private static long weight(QuotaFacts quota) {
        Stream<String> terms = quota.scopes().stream()
                .flatMap(term -> Stream.concat(Stream.of(term.key(), term.operator()), term.values().stream()));
        return Names.MAX_LENGTH
                + Stream.of(quota.hard().keySet().stream(), quota.used().keySet().stream(), terms)
                        .flatMap(names -> names)
                        .mapToLong(name -> 16L + name.getBytes(UTF_8).length)
                        .sum();
    }
}
