package io.podledger.aggregate.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.facts.QuotaFacts;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A namespace's quotas. They are all in its one record, which Kafka must be able to take. */
final class NamespaceQuotas {
    static final Problem FULL = new Problem("", "its namespace has more quotas, or quota keys, than are followed");

    /** About a hundred quotas of six keys each. */
    private static final long MAX_WEIGHT = 64_000;

    private NamespaceQuotas() {}

    /** Returns false, and leaves it out, if there is no room for it. */
    static boolean add(NamespaceState namespace, String name, QuotaFacts quota) {
        if (weight(quota)
                        + namespace.quotas.values().stream()
                                .mapToLong(NamespaceQuotas::weight)
                                .sum()
                > MAX_WEIGHT) {
            return false;
        }
        var quotas = new TreeMap<>(namespace.quotas);
        quotas.put(name, quota);
        namespace.quotas = quotas;
        return true;
    }

    static void remove(NamespaceState namespace, String name) {
        var quotas = new TreeMap<>(namespace.quotas);
        quotas.remove(name);
        namespace.quotas = quotas;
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
