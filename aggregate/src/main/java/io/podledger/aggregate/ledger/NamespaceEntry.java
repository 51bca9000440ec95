package io.podledger.aggregate.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Problem;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.Figures;
import io.podledger.model.output.NamespaceRecord;
import io.podledger.model.quota.QuotaRecord;
import io.podledger.model.quota.QuotaUse;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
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
    static final Problem TOO_MANY_QUOTAS =
            new Problem("", "its namespace has more quotas, or quota keys, than are followed");

    /** About a hundred quotas of six keys each. */
    private static final long MAX_QUOTA_WEIGHT = 64_000;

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

    /** Whether its record would differ from that of an earlier entry. Most changes show without making either. */
    boolean showsChangeFrom(NamespaceEntry earlier) {
        return unreadable != earlier.unreadable
                || !figures.capped().equals(earlier.figures.capped())
                || (!(quotas.isEmpty() && earlier.quotas.isEmpty())
                        && !(quotas.equals(earlier.quotas) && quotaUse.equals(earlier.quotaUse))
                        && !QuotaRecord.of(quotas, quotaUse).equals(QuotaRecord.of(earlier.quotas, earlier.quotaUse)));
    }

    NamespaceEntry plus(Figures more, QuotaUse useBefore, QuotaUse useAfter) {
        return new NamespaceEntry(
                figures.plus(more),
                useBefore.equals(useAfter)
                        ? quotaUse
                        : quotaUse.minus(useBefore).plus(useAfter),
                quotas,
                team,
                vocabulary,
                objects,
                unreadable,
                stamp);
    }

    /** All of a namespace's quotas are in its one record, which Kafka must be able to take. */
    boolean hasRoomFor(QuotaFacts quota) {
        return Stream.concat(quotas.values().stream(), Stream.of(quota))
                        .mapToLong(NamespaceEntry::weight)
                        .sum()
                <= MAX_QUOTA_WEIGHT;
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
