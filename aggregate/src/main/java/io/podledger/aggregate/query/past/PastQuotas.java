package io.podledger.aggregate.query.past;

import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.QuotaTerms;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.QuotaRecord;
import io.podledger.model.quota.Headroom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One namespace's quotas over time. */
record PastQuotas(ClusterHistory past, NamespaceKey namespace) {
    /** Null for a time whose quotas were not kept. */
    @Nullable
    List<QuotaRecord> at(Instant time, Figures total) {
        if (!past.isItemizedFrom(time)) {
            return null;
        }
        var standing = new TreeMap<String, QuotaTerms>();
        terms().stream()
                .filter(terms ->
                        !terms.since().isAfter(time) && !time.isBefore(past.visibleFrom(namespace.namespace())))
                .forEach(terms -> standing.putIfAbsent(terms.name(), terms));
        var quotas = new TreeMap<String, QuotaFacts>();
        var counted = new TreeSet<String>();
        standing.forEach((name, terms) -> {
            QuotaFacts quota = terms.quota();
            if (quota != null) {
                Amount taken = accountAt(name, time).placed();
                var used = new TreeMap<>(quota.used());
                used.replaceAll((key, none) -> Quantity.parse(taken.get(key) + "m"));
                quotas.put(name, new QuotaFacts(quota.hard(), used, quota.scopes()));
                counted.addAll(terms.counted());
            }
        });
        return QuotaRecord.of(
                quotas,
                (name, quota) -> {
                    // In a gap only the namespace's figures are corrected, so the sum can fall short.
                    Figures sums = QuotaTerms.ofAll(total).plus(accountAt(name, time));
                    return Headroom.of(
                            quota,
                            sums.held().only(key -> sums.held().get(key).signum() > 0),
                            sums.declared().only(key -> sums.declared().get(key).signum() > 0));
                },
                List.copyOf(counted));
    }

    /** By name, and then the latest first. */
    List<QuotaTerms> terms() {
        Instant from = past.visibleFrom(namespace.namespace());
        Map<String, List<QuotaTerms>> byName = past.store().rows(StoreKeys.quotaTerms(namespace)).stream()
                .map(Row::value)
                .collect(Collectors.groupingBy(QuotaTerms::name, LinkedHashMap::new, Collectors.toList()));
        return byName.values().stream()
                .flatMap(own -> visible(own, from).stream())
                .toList();
    }

    /** Terms from before that time count only if they stand to this day. Otherwise a gap may have carried an earlier tenant's past it. */
    private static List<QuotaTerms> visible(List<QuotaTerms> latestFirst, Instant from) {
        var kept = new ArrayList<>(latestFirst.stream()
                .filter(terms -> terms.since().isAfter(from) || terms.equals(latestFirst.get(0)))
                .toList());
        while (kept.size() < latestFirst.size()
                && !kept.isEmpty()
                && kept.get(kept.size() - 1).quota() == null) {
            kept.remove(kept.size() - 1);
        }
        return kept;
    }

    private Figures accountAt(String quota, Instant time) {
        return past.find(new Subject(Subject.Type.QUOTA, namespace.namespace(), quota))
                .map(line -> line.figuresAt(time))
                .orElse(Figures.NONE);
    }
}
