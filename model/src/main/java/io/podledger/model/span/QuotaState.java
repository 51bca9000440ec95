package io.podledger.model.span;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.QuotaRecord;
import io.podledger.model.quota.Headroom;
import io.podledger.model.quota.QuotaKeys;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.Map;

/**
 * How a quota stood. Most count just what their namespace holds, so only the difference is kept, and changes seldom.
 *
 * @param counted as in its record
 * @param heldBeyond by how many thousandths its sum differed from what the namespace held
 * @param pendingBeyond likewise, from what the namespace had yet to create
 */
@Stored("terms counted heldBeyond pendingBeyond")
public record QuotaState(QuotaFacts terms, List<String> counted, Amount heldBeyond, Amount pendingBeyond) {

    /** From the namespace's use of quota, and its figures. */
    public static QuotaState of(QuotaFacts terms, List<String> counted, QuotaUse use, Figures namespace) {
        return new QuotaState(
                terms,
                counted,
                limitedBy(terms, use.heldIn(terms).minus(heldOf(namespace))),
                limitedBy(terms, use.pendingIn(terms).minus(pendingOf(namespace))));
    }

    /** Given the namespace's figures at the time. In a gap only those are corrected, so a sum can fall short. */
    public List<Headroom> headroom(Figures namespace) {
        return Headroom.of(
                terms,
                positive(heldOf(namespace).plus(heldBeyond)),
                positive(pendingOf(namespace).plus(pendingBeyond)));
    }

    /** Keyed as an amount is. */
    public Amount hard() {
        return Amount.of(QuotaRecord.of(Map.of("", terms), QuotaUse.NONE).get(0).hard());
    }

    private static Amount heldOf(Figures namespace) {
        return namespace.held().times(1000);
    }

    private static Amount pendingOf(Figures namespace) {
        return namespace.committed().minus(namespace.held()).times(1000);
    }

    private static Amount positive(Amount sum) {
        return sum.only(key -> sum.get(key).signum() > 0);
    }

    private static Amount limitedBy(QuotaFacts quota, Amount amount) {
        // Mostly the count of stored pods is all that differs.
        if (amount.size() == 1
                && amount.keyAt(0).equals(QuotaUse.STORED_PODS)
                && !quota.hard().containsKey(QuotaUse.STORED_PODS)) {
            return Amount.NONE;
        }
        return amount.only(key -> quota.hard().keySet().stream()
                .anyMatch(name -> QuotaKeys.ofQuota(name).equals(key)));
    }
}
