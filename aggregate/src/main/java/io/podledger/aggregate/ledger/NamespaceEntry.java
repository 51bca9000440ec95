package io.podledger.aggregate.ledger;

import io.podledger.model.NamespaceKey;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.Figures;
import io.podledger.model.output.NamespaceRecord;
import io.podledger.model.quota.QuotaRecord;
import io.podledger.model.quota.QuotaUse;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A namespace, which lasts as long as it has a stored object, its own included.
 *
 * @param figures the sum of its applications' figures, as {@code quotaUse} is of their use
 */
public record NamespaceEntry(
        Figures figures,
        QuotaUse quotaUse,
        Map<String, QuotaFacts> quotas,
        Team team,
        Vocabulary vocabulary,
        long objects,
        long unreadable,
        Stamp stamp) {
    /** The team that the namespace's label names, and the figures of all in it that name none of their own. */
    public record Team(@Nullable String name, Figures inherited) {}

    static NamespaceEntry empty(Stamp stamp) {
        return new NamespaceEntry(
                Figures.NONE, QuotaUse.NONE, Map.of(), new Team(null, Figures.NONE), Vocabulary.EMPTY, 0, 0, stamp);
    }

    public NamespaceRecord toRecord(NamespaceKey key) {
        return new NamespaceRecord(
                key.cluster(),
                key.namespace(),
                figures.capped(),
                QuotaRecord.of(quotas, quotaUse),
                unreadable,
                stamp.time(),
                stamp.position());
    }

    NamespaceEntry counting(int moreObjects, int moreUnreadable) {
        return new NamespaceEntry(
                figures, quotaUse, quotas, team, vocabulary, objects + moreObjects, unreadable + moreUnreadable, stamp);
    }

    NamespaceEntry replacing(ApplicationEntry before, ApplicationEntry after) {
        return new NamespaceEntry(
                figures.minus(before.figures()).plus(after.figures()),
                quotaUse.minus(before.quotaUse()).plus(after.quotaUse()),
                quotas,
                team,
                vocabulary,
                objects,
                unreadable,
                stamp);
    }

    NamespaceEntry withQuota(String name, @Nullable QuotaFacts quota) {
        var changed = new TreeMap<>(quotas);
        changed.compute(name, (unused, before) -> quota);
        return new NamespaceEntry(figures, quotaUse, changed, team, vocabulary, objects, unreadable, stamp);
    }

    NamespaceEntry with(Team changed) {
        return new NamespaceEntry(figures, quotaUse, quotas, changed, vocabulary, objects, unreadable, stamp);
    }

    NamespaceEntry with(Vocabulary grown) {
        return new NamespaceEntry(figures, quotaUse, quotas, team, grown, objects, unreadable, stamp);
    }

    NamespaceEntry stamped(Stamp changed) {
        return new NamespaceEntry(figures, quotaUse, quotas, team, vocabulary, objects, unreadable, changed);
    }
}
