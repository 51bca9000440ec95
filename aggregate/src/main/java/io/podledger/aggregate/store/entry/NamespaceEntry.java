package io.podledger.aggregate.store.entry;

import io.podledger.model.NamespaceKey;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.NamespaceRecord;
import io.podledger.model.output.QuotaRecord;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A namespace, which lasts as long as it has a stored object, its own included.
 *
 * @param figures the sum of its applications' figures, as {@code quotaUse} is of their use
 */
@Stored("""
        figures quotaUse quotas team usedNames objects unreadable stamp waiting counts reservations review""")
public record NamespaceEntry(
        Figures figures,
        QuotaUse quotaUse,
        Map<String, QuotaFacts> quotas,
        Team team,
        UsedNames usedNames,
        long objects,
        long unreadable,
        ChangeStamp stamp,
        Amount waiting,
        @Nullable ObjectCounts counts,
        long reservations,
        @Nullable RefusalReview review) {

    /** The team that the namespace's label names. */
    @Stored(value = "name -", retired = Figures.class)
    public record Team(@Nullable String name) {}

    /** One that is yet to be made. */
    public static NamespaceEntry empty(ChangeStamp stamp) {
        return new NamespaceEntry(
                Figures.NONE,
                QuotaUse.NONE,
                Map.of(),
                new Team(null),
                UsedNames.EMPTY,
                0,
                0,
                stamp,
                Amount.NONE,
                null,
                0,
                null);
    }

    /** With its objects by number. */
    public QuotaUse wholeUse() {
        return counts == null || counts.counted().isEmpty()
                ? quotaUse
                : quotaUse.plus(QuotaUse.ofObjects(counts.objects()));
    }

    public List<String> counted() {
        return counts == null ? List.of() : counts.counted();
    }

    public List<QuotaRecord> quotaRecords() {
        return QuotaRecord.of(quotas, wholeUse(), counted());
    }

    public NamespaceRecord toRecord(NamespaceKey key) {
        return new NamespaceRecord(
                key.cluster(),
                key.namespace(),
                figures.capped(),
                quotaRecords(),
                unreadable,
                stamp.time(),
                stamp.position(),
                waiting.capped(),
                review == null ? null : review.refused());
    }
}
